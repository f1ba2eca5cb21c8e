#include "scene/table_file.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "scratch_file.hpp"

namespace hooke::reader_tests {
namespace {

using testing::ElementsAre;

auto reader(const char* name, const ColumnChoice& x = {}, const ColumnChoice& y = {}) {
  return [=](const std::string& text) { return read_table_file(ScratchFile(name, text).path(), x, y); };
}

const std::string three_columns = "Time (s),Force (N),Speed\n0,1,5\n1,2,6\n";
const std::string peer_title =
    "PEER NGA STRONG MOTION DATABASE RECORD\nSomewhere, 1/2/1990, 90\nACCELERATION TIME SERIES IN UNITS OF G\n";
const std::string motor = "X10 24 70 3-5-7 0.01 0.04 Maker\n";

TEST(TableFile, PicksColumns) {
  EXPECT_THAT(reader("a.csv")(three_columns).y, ElementsAre(1, 2));
  EXPECT_THAT(reader("a.csv", {}, 3)(three_columns).y, ElementsAre(5, 6));
  EXPECT_THAT(reader("a.csv", "force", "time")(three_columns).x, ElementsAre(1, 2));
  EXPECT_THAT(reader("a.csv")(",t,f\n,0,3\n,1,4\n").y, ElementsAre(3, 4));
  EXPECT_THAT(reader("a.csv", "t", "f")("date,t,f\n2024-01-01 10:00,0,3\n2024-01-01 10:01,1,4\n").y, ElementsAre(3, 4));
}

TEST(TableFile, RefusesABadChoiceOfColumn) {
  expect_refusals(reader("a.csv", {}, "sped"),
                  {{three_columns, 1, "Did you mean 'Speed'"}, {"0,1\n1,2\n", 1, "no header"}});
  expect_refusals(reader("a.csv", 0, 2), {{three_columns, 2, "from 1 to 3"}});
  expect_refusals(reader("a.csv", 1, 4), {{three_columns, 2, "from 1 to 3"}});
  expect_refusals(reader("a.csv", 2), {{three_columns, 2, "both x and y"}});
  expect_refusals(reader("a.eng", 1), {{motor + "1 5\n2 0\n", 1, "no columns"}});
  expect_refusals(reader("a.AT2", {}, "g"), {{peer_title + "NPTS=2, DT=1\n1 2\n", 1, "no columns"}});
}

TEST(TableFile, AllowsAJumpButNoStepBack) {
  EXPECT_THAT(reader("a.csv")("0,0\n1,0\n1,5\n2,5\n").x, ElementsAre(0, 1, 1, 2));
  expect_refusals(reader("a.csv"), {{"t,f\n0,0\n1.5,2\n0.5,1\n", 4, "backwards"},
                                    {"0,0\n1,0\n1,1\n1,2\n", 4, "third time"},
                                    {"t,f\n0,0\n1,inf\n", 3, "finite"},
                                    {"t,f\n", 1, "no rows"},
                                    {"t,f\n0,\n1,\n", 2, "('f') is empty"},
                                    {"t,f\n0,1\n", 2, "one point"},
                                    {"f\n1\n2\n", 2, "two columns"},
                                    {",t,f\n0,0.0,3\n1,0.5,4\n", 1, "number the rows"}});
}

TEST(TableFile, ReadsPeerRecordsOldAndNew) {
  for (const char* header : {"NPTS=    4, DT=   .1000 SEC,   0 POLE @  30.0 HZ\n", "   4   0.10000   NPTS, DT\n"})
    for (const char* name : {"a.AT2", "a.at2", "renamed.dat"}) {
      const TablePoints points = reader(name)(peer_title + header + "  .1000E+01-.5000E+00-2.5E-01\n 2.0D+00  .0\n");
      EXPECT_THAT(points.x, ElementsAre(0, 0.1, 0.2, 0.3));
      EXPECT_THAT(points.y, ElementsAre(9.80665, -4.903325, -2.4516625, 19.6133));
    }
}

TEST(TableFile, RefusesDamagedPeerRecords) {
  const std::string header = peer_title + "NPTS= 3, DT= .01 SEC\n";
  expect_refusals(reader("a.AT2"),
                  {{header + "1 2\n", 5, "ends after 2"},
                   {header + "1 2 3\n4\n", 6, "more values"},
                   {header + ".5 .1234-100\n", 5, "'.1234-100'"},
                   {header + "1\n****\n3\n", 6, "'****'"},
                   {peer_title + "NPTS= 3, DT= 0\n1 2 3\n", 4, "DT positive"},
                   {peer_title + "NPTS= 1e18, DT= 1\n1 2 3\n", 5, "ends after 3"},
                   {"0,1\n1,2\n", 1, "NPTS"},
                   {"PEER\nx\nVELOCITY TIME SERIES IN UNITS OF CM/S\nNPTS= 2, DT= 1\n1 2\n", 3, "not in g"}});
}

TEST(TableFile, ThrustCurvesStartFromZero) {
  for (const char* start : {"", "0 0\n"}) {
    const TablePoints points = reader("a.ENG")("; a motor\n" + motor + start + "  0.1 20 ; peak\n\n0.5\t8\n1 0\n;\n");
    EXPECT_THAT(points.x, ElementsAre(0, 0.1, 0.5, 1));
    EXPECT_THAT(points.y, ElementsAre(0, 20, 8, 0));
  }
  EXPECT_THAT(reader("a.eng")(motor + "0 9\n1 0\n").y, ElementsAre(0, 9, 0));
}

TEST(TableFile, RefusesDamagedThrustCurves) {
  expect_refusals(reader("a.eng"), {{motor + "1 5\n2 0\n" + motor + "1 5\n2 0\n", 4, "second motor"},
                                    {"1 5\n2 0\n", 1, "motor's name"},
                                    {motor, 1, "no thrust curve"},
                                    {motor + "1 5\n2 4\n", 3, "end at 0"},
                                    {motor + "1 5 6\n2 0\n", 2, "two numbers"},
                                    {motor + "-1 5\n2 0\n", 2, "backwards"}});
}

}  // namespace
}  // namespace hooke::reader_tests
