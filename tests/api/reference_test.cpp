#include "hooke/reference.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "hooke/error.hpp"
#include "parts/registry.hpp"

namespace hooke {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string source_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(HOOKE_SOURCE_DIR "/" + path).rdbuf();
  return text.str();
}

TEST(Reference, PageIsUpToDate) {
  EXPECT_TRUE(source_file("docs/parts.md") == markdown_reference()) << "run ./dev docs";
}

TEST(Reference, CoversEveryFieldOutputAndEvent) {
  for (const PartDeclaration& part : part_declarations()) {
    SCOPED_TRACE(part.type);
    EXPECT_THAT(parts_overview(), HasSubstr("\n  " + part.type + " "));
    const std::string text = part_reference(part.type);
    for (const Field& field : part.fields) {
      EXPECT_FALSE(field.help.empty()) << field.name;
      EXPECT_THAT(text, HasSubstr("\n  " + field.name));
    }
    for (const OutputDeclaration& output : part.outputs) EXPECT_THAT(text, HasSubstr("\n  " + output.name));
    for (const std::string& event : part.events) EXPECT_THAT(text, HasSubstr(event));
  }
}

TEST(Reference, SuggestsTheNearestName) {
  EXPECT_THAT([] { part_reference("sprnig"); }, ThrowsMessage<InputError>(HasSubstr("Did you mean 'spring'?")));
  EXPECT_THAT([] { example("bouncing"); }, ThrowsMessage<InputError>(HasSubstr("Did you mean 'bouncing-")));
}

TEST(Reference, ExamplesAreTheFilesAndDescribeThemselves) {
  ASSERT_FALSE(examples().empty());
  for (const Example& entry : examples()) {
    EXPECT_EQ(entry.json, source_file("examples/" + std::string(entry.name) + ".json"));
    EXPECT_NE(entry.description(), "") << entry.name;
  }
}

}  // namespace
}  // namespace hooke
