#include "scene/files/table_file.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/format.hpp"
#include "scratch_file.hpp"

namespace hooke::reader_tests {
namespace {

using testing::ElementsAre;

auto reader_for(const char* name, const TableRequest& request) {
  return [=](const std::string& text) { return read_table_file(ScratchFile(name, text).path(), request); };
}

auto reader(const char* name, const ColumnChoice& x = {}, const ColumnChoice& y = {}) {
  return reader_for(name, {{x}, {y}});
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

TEST(TableFile, AnArgumentThatIsNoTimeIsTheColumnInItsUnit) {
  for (const char* text :
       {"Time (s),Extension (mm),Force (N)\n0,0,0\n1,10,4\n", "Force (N),Extension (mm)\n0,0\n4,10\n",
        "t,stroke,load\n0,0,0\n1,0.01,4\n", "stroke,load\n0,0\n0.01,4\n"}) {
    const TablePoints points = reader_for("a.csv", {.x = {.wanted = "m"}})(text);
    EXPECT_THAT(points.x, ElementsAre(0, 0.01)) << text;
    EXPECT_THAT(points.y, ElementsAre(0, 4)) << text;
  }
}

TEST(TableFile, TimesThatFollowTheirValuesArePairedWithThem) {
  const std::string runs = "x1,t1 (s),x2,t2 (s)\n1,0,3,0\n2,1,4,0.5\n";
  EXPECT_THAT(reader("a.csv", {}, "x1")(runs).x, ElementsAre(0, 1));
  EXPECT_THAT(reader("a.csv", {}, "x2")(runs).x, ElementsAre(0, 0.5));
  EXPECT_THAT(reader("a.csv")(runs).x, ElementsAre(0, 0.5));
}

TEST(TableFile, ADisplacementIsNotTakenForAnAcceleration) {
  const std::string text = "Time (s),Displacement,Acceleration\n0,1,3\n1,2,4\n";
  EXPECT_THROW(reader_for("a.csv", {.y = {.wanted = "m/s^2"}})(text), InputError);
  EXPECT_THAT(reader_for("a.csv", {.y = {.column = 3, .wanted = "m/s^2"}})(text).y, ElementsAre(3, 4));
}

TEST(TableFile, TimeIsTheColumnHeadedSo) {
  for (const char* text :
       {"n,time (s),a\n1,0,3\n2,0.5,4\n", ",t,a\n0,0,3\n1,0.5,4\n", "a,Zeit in ms\n3,0\n4,500\n",
        "time,seconds_elapsed,a\n17e17,0,3\n18e17,0.5,4\n", "seconds_elapsed,time,a\n0,17e17,3\n0.5,18e17,4\n",
        "Time,t (s),note,a\n10:00:00,0,on,3\n10:00:01,0.5,off,4\n", "t,a\n0,3\n0.2,\n,7\n0.5,4\n",
        "N,T,A\n1,0,3\n2,0.5,4\n", "x,T\n0,3\n0.5,4\n", "x,t (m)\n0,3\n0.5,4\n", "0 3\n0.5 4\nend of the 2 rows\n",
        "n, t, a\n1, 0, 3\n2, 0.5, 4\n"}) {
    const TablePoints points = reader("a.csv")(text);
    EXPECT_THAT(points.x, ElementsAre(0, 0.5)) << text;
    EXPECT_THAT(points.y, ElementsAre(3, 4)) << text;
  }
  const std::string runs = "Run 1: Time (s),Run 1: x,Run 2: Time (ms),Run 2: x\n0,1,0,3\n1,2,500,4\n2,3,,\n";
  EXPECT_THAT(reader("a.csv")(runs).x, ElementsAre(0, 1, 2));
  EXPECT_THAT(reader("a.csv", {}, "Run 2: x")(runs).x, ElementsAre(0, 0.5));
}

TEST(TableFile, ARecordWithoutTimesHasAStep) {
  const std::string labview =
      "LabVIEW Measurement\t\nWriter_Version\t2\n***End_of_Header***\t\n\t\nChannels\t1\t\nSamples\t3\t\n"
      "Y_Unit_Label\tmm\t\nX0\t0,0E+0\t\nDelta_X\t{}\t\n***End_of_Header***\t\t\nX_Value\tUntitled\tComment\n";
  const auto with_step = [&](const char* step) { return formatted(fmt::runtime(labview), step); };
  for (const std::string& text :
       {with_step("0,100000") + "\t3,0\n\t1,0\n\t4,0\n", with_step("0.1") + "0\t3\n0.1\t1\tnote\n0.2\t4\n",
        with_step("1.0") + "0\t3\n0.1\t1\n0.2\t4\n",
        std::string("X, CH1, Start, Increment\nSequence, mm, 0, 0.1\n0, 3\n1, 1\n2, 4\n"),
        std::string("X,CH1,Start,Increment,\nSequence,mm,0.0e+00,1.0e-01\n0,3,\n1,1,\n2,4,\n")}) {
    const TablePoints points = reader("a.lvm")(text);
    EXPECT_THAT(points.x, ElementsAre(0, 0.1, 0.2)) << text;
    EXPECT_THAT(points.y, ElementsAre(0.003, 0.001, 0.004)) << text;
  }
  for (const char* text : {"3\n1\n4\n", "3,9\n1,8\n4,7\n", "X,a\n0,3\n1,1\n2,4\n", "X,Y,Z\n3,0,0\n1,0,0\n4,0,0\n"}) {
    const TablePoints points = reader_for("a.csv", {.dt = 0.1})(text);
    EXPECT_THAT(points.x, ElementsAre(0, 0.1, 0.2)) << text;
    EXPECT_THAT(points.y, ElementsAre(3, 1, 4)) << text;
  }
  EXPECT_THAT(reader_for("a.csv", {.dt = 1})("a,b\n3,0\n,0\n4,0\n").x, ElementsAre(0, 2));
  const TablePoints timed = reader_for("a.csv", {.dt = 0.1})(three_columns);
  EXPECT_THAT(timed.x, ElementsAre(0, 1));
  EXPECT_EQ(timed.warnings.size(), 1);
}

TEST(TableFile, RefusesABadChoiceOfColumn) {
  expect_refusals(reader("a.csv", {}, "sped"),
                  {{three_columns, 1, "Did you mean 'Speed'"}, {"0,1\n1,2\n", 1, "no header"}});
  expect_refusals(reader("a.csv", 0, 2), {{three_columns, 2, "from 1 to 3"}});
  expect_refusals(reader("a.csv", 1, 4), {{three_columns, 2, "from 1 to 3"}});
  expect_refusals(reader("a.csv", {}, 1), {{three_columns, 2, "both x and y"}});
  expect_refusals(reader_for("a.csv", {.x = {1}, .dt = 1}), {{three_columns, 0, "Keep one"}});
  expect_refusals(reader_for("a.csv", {.motor = "X10"}), {{three_columns, 1, "motors to pick"}});
  expect_refusals(reader("a.eng", 1), {{motor + "1 5\n2 0\n", 1, "no columns"}});
  expect_refusals(reader("a.AT2", {}, "g"), {{peer_title + "NPTS=2, DT=1\n1 2\n", 1, "no columns"}});
}

TEST(TableFile, AllowsAJumpButNoStepBack) {
  EXPECT_THAT(reader("a.csv")("0,0\n1,0\n1,5\n2,5\n").x, ElementsAre(0, 1, 1, 2));
  expect_refusals(reader("a.csv"), {{"t,f\n0,0\n1.5,2\n0.5,1\n", 4, "backwards"},
                                    {"0,0\n1,0\n1,1\n1,2\n", 4, "third time"},
                                    {"t,f\n0,0\n1,inf\n", 3, "finite"},
                                    {"t,f\n", 1, "no rows"},
                                    {"Time,f\n10:00,1\n10:01,2\n", 2, "times of day"},
                                    {"t,f\n0,\n1,\n", 2, "('f') is empty"},
                                    {"t,f\n0,1\n", 2, "one point"},
                                    {"f\n1\n2\n", 2, "two columns"},
                                    {"time,seconds_elapsed\n17e17,0\n18e17,1\n", 2, "two columns"},
                                    {",u,f\n0,0.0,3\n1,0.5,4\n", 1, "number the rows"}});
}

TEST(TableFile, ReadsPeerRecordsOldAndNew) {
  for (const char* header : {"NPTS=    4, DT=   .1000 SEC,   0 POLE @  30.0 HZ\n", "   4   0.10000   NPTS, DT\n"})
    for (const char* name : {"a.AT2", "a.at2", "renamed.dat"}) {
      const TablePoints points = reader(name)(peer_title + header + "  .1000E+01-.5000E+00-2.5E-01\n 2.0D+00  .0\n");
      EXPECT_THAT(points.x, ElementsAre(0, 0.1, 0.2, 0.3));
      EXPECT_THAT(points.y, ElementsAre(9.80665, -4.903325, -2.4516625, 19.6133));
    }
}

TEST(TableFile, PeerRecordsHaveTheirOwnUnitsAndMayHaveFooters) {
  const std::string values = "NPTS= 2, DT= 1\n100 200\n";
  for (const auto& [name, title] : {std::pair{"a.VT2", "A pulse\n"},
                                    {"a.DT2", "A velocity pulse\n"},
                                    {"a.VT2", "VELOCITY TIME HISTORY IN UNITS OF CM/SEC.  FILTER POINTS: HP=0.1 Hz\n"},
                                    {"a.AT2", "Acceleration in cm/s/s\n"}})
    for (const char* footer : {"", "*** the end ***\n", "2 values\n5 6\n"})
      EXPECT_THAT(reader(name)(title + values + footer).y, ElementsAre(1, 2)) << title;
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
                   {"PEER\nx\nTIME SERIES IN UNITS OF COUNTS\nNPTS= 2, DT= 1\n1 2\n", 3, "not known"}});
}

std::string esm(const char* unit = "cm/s^2", const char* kind = "ACCELERATION", const char* step = "0.005000") {
  return formatted(
      "EVENT_NAME: SOMEWHERE\nMAGNITUDE_W: \nSTATION_NAME: Hall,Town\nSAMPLING_INTERVAL_S: {}\nNDATA: 3\n"
      "UNITS: {}\nPGA_CM/S^2: 250.0\nDATA_TYPE: {}\nUSER1: http://example.org\nUSER5: \n",
      step, unit, kind);
}

TEST(TableFile, ReadsEsmRecordsUnderAnyName) {
  for (const char* name : {"XX.STA..HNE.D.ACC.ASC", "a.txt", "a.csv"}) {
    const TablePoints points = reader_for(name, {.y = {.wanted = "m/s^2"}})(esm() + "100.0\n-0.000000\n -2.5e2\n\n");
    EXPECT_THAT(points.x, ElementsAre(0, 0.005, 0.01));
    EXPECT_THAT(points.y, ElementsAre(1, 0, -2.5));
  }
  EXPECT_THAT(reader("a.ASC")(esm("cm", "DISPLACEMENT") + "100\n200\n300").y, ElementsAre(1, 2, 3));
}

TEST(TableFile, RefusesDamagedEsmRecords) {
  expect_refusals(reader_for("a.ASC", {.y = {.wanted = "m/s^2"}}),
                  {{esm() + "1\n2\n", 12, "has 2 values"},
                   {esm() + "1\n2\n3\n4\n", 14, "has 4 values"},
                   {esm() + "1\nnan\n3\n", 12, "'nan'"},
                   {esm() + "1,5\n2,5\n3,5\n", 11, "'1,5'"},
                   {esm("counts") + "1\n2\n3\n", 6, "'counts'"},
                   {esm("") + "1\n2\n3\n", 6, "unit of motion"},
                   {esm("cm/s", "VELOCITY") + "1\n2\n3\n", 6, "ACC file"},
                   {esm("cm/s^2", "ACCELERATION RESPONSE SPECTRUM") + "0.01 1\n0.02 2\n", 8, "spectrum"},
                   {esm("cm/s^2", "ACCELERATION", "") + "1\n2\n3\n", 4, "positive"}});
}

TEST(TableFile, NamesOtherAgenciesFormats) {
  const std::string values = "\n 1 2 3 4\n 5 6 7 8\n";
  expect_refusals(reader_for("record.dat", {.dt = 0.01}),
                  {{"Origin Time       2000/01/01 00:00:00\nScale Factor      3920(gal)/6182761" + values, 1, "K-NET"},
                   {"Corrected acceleration    (Format v01.20 with 13 text lines)" + values, 1, "COSMOS"},
                   {"Uncorrected accelerogram 20000101_000000_SITE_20 GNS Science" + values, 1, "GeoNet"},
                   {"Corrected accelerogram   00000-X0000-00000.00     Chan  1:  90 Deg" + values, 1, "CSMIP"},
                   {"2 CORRECTED ACCELEROGRAM\n*\n    -32768      2000" + values, 1, "SMC"}});
  const std::string zeros(304, '\0');
  expect_refusals(reader("XX.STA..HNE.D.2009.096"), {{"000001D " + zeros, 1, "miniSEED"},
                                                     {"MS\3" + zeros, 1, "miniSEED"},
                                                     {zeros + '\6' + zeros, 1, "SAC"},
                                                     {zeros + zeros.substr(0, 3) + '\7' + zeros, 1, "SAC"}});
  EXPECT_THAT(reader("a.csv")("Corrected accelerogram\nt,a\n0,1\n1,2\n").y, ElementsAre(1, 2));
}

TEST(TableFile, ThrustCurvesStartFromZero) {
  for (const char* start : {"", "0 0\n"}) {
    const TablePoints points = reader("a.ENG")("; a motor\n" + motor + start + "  0.1 20 ; peak\n\n0.5\t8\n1 0\n;\n");
    EXPECT_THAT(points.x, ElementsAre(0, 0.1, 0.5, 1));
    EXPECT_THAT(points.y, ElementsAre(0, 20, 8, 0));
  }
  EXPECT_THAT(reader("a.eng")(motor + "0 9\n1 0\n").y, ElementsAre(0, 9, 0));
}

const std::string rocksim = R"(<?xml version="1.0"?>
<engine-database><engine-list>
  <engine mfg="A&amp;B" code="X10"><comments>Made up</comments>
    <data><eng-data t="0." f="0."/><eng-data f="5." m="3" t="1."/><eng-data t="2." f="0."/></data>
  </engine>
  <!-- <engine code="X15"> -->
  <engine mfg="C" code="X20"><data>
    <eng-data t="1" f="9"/>
    <eng-data t="3" f="4"/>
  </data></engine>
</engine-list></engine-database>)";

TEST(TableFile, PicksAMotorWhoseThrustEndsAtZero) {
  const std::string rasp = motor + "1 5\n2 0\n;\nX20 24 70 P 0.01 0.04 C\n1 9\n3 4\n";
  for (const auto& [name, text] : {std::pair{"a.eng", rasp}, {"a.rse", rocksim}}) {
    EXPECT_THAT(reader_for(name, {.motor = "X10"})(text).y, ElementsAre(0, 5, 0));
    const TablePoints second = reader_for(name, {.motor = "c x20"})(text);
    EXPECT_THAT(second.x, ElementsAre(0, 1, 3, 3));
    EXPECT_THAT(second.y, ElementsAre(0, 9, 4, 0));
    EXPECT_THAT(second.motors, ElementsAre("X10", "X20"));
  }
  expect_refusals(reader_for("a.eng", {.motor = "X30"}), {{rasp, 1, "'X10' and 'X20'"}});
  expect_refusals(reader_for("a.eng", {.motor = "X10"}), {{rasp + "\n" + rasp, 9, "both go by"}});
}

TEST(TableFile, RefusesDamagedRockSimFiles) {
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += "<a b=\"/>\"><!-- </a> -->";
  expect_refusals(reader("a.rse"), {{rocksim, 7, "second motor"},
                                    {rocksim.substr(0, 150), 4, "not sound XML"},
                                    {"<html/>", 1, "no <engine>"},
                                    {"<engine>\n<eng-data t='1'/></engine>", 2, "lacks"},
                                    {"<engine>\n\n<eng-data t='1' f='1,5'/></engine>", 3, "'1,5'"},
                                    {deep, 1, "nested"}});
}

TEST(TableFile, RefusesDamagedThrustCurves) {
  expect_refusals(reader("a.eng"), {{motor + "1 5\n2 0\n" + motor + "1 5\n2 0\n", 4, "second motor"},
                                    {"1 5\n2 0\n", 1, "motor's name"},
                                    {motor, 1, "no thrust curve"},
                                    {motor + "1 5 6\n2 0\n", 2, "two numbers"},
                                    {motor + "-1 5\n2 0\n", 2, "backwards"}});
}

}  // namespace
}  // namespace hooke::reader_tests
