#include "compile/compiler.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "base/suggest.hpp"
#include "compile/surroundings.hpp"
#include "scene/unit_check.hpp"

namespace hooke {
namespace {

using Type = Value::Type;

void check_version(const Document& document) {
  const Value* version = document.root.find("hooke");
  if (!document.root.is(Type::object))
    throw InputError(
        Diagnostic{document.file, document.root.line, "", "", R"(a scene is an object: {"hooke": 2, "parts": […]}.)"});
  if (version != nullptr && version->is(Type::number) && version->number > format_version)
    throw InputError(
        Diagnostic{document.file, version->line, "", "hooke",
                   formatted("the scene is in format version {}, and this Hooke reads up to {}. Use a newer Hooke.",
                             version->number, format_version)});
}

/// Runs a step of a part's making, and tells whether it went through.
bool attempt(void (*step)(PartBuilder&), PartBuilder& part) {
  try {
    if (step != nullptr) step(part);
    return true;
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): the problem is noted
  } catch (const InputError& error) {
    for (Diagnostic problem : error.problems()) {
      problem.part = part.part();
      part.context().problems.push_back(std::move(problem));
    }
  }
  return false;
}

/// Finds a part's type and enters its id; null if it cannot be built.
const PartType* enter(BuildContext& build, const Value& part) {
  const Value *type_name = part.find("type"), *id = part.find("id");
  const bool has_id = id != nullptr && id->is(Type::text) && !id->text.empty();
  const auto report = [&](const Value* at, const char* field, const std::string& message) {
    build.context.problems.push_back(
        {build.context.file, (at != nullptr ? at : &part)->line, has_id ? id->text : "", field, message});
  };
  const PartType* type = type_name != nullptr ? build.find_type(type_name->text) : nullptr;
  if (type == nullptr) {
    std::vector<std::string> known;
    for (const PartType& other : build.types) known.push_back(other.declaration.type);
    report(type_name, "type",
           type_name == nullptr ? R"(a part is an object with a "type". `hooke parts` lists the types.)"
                                : formatted("{} is no type of part.{} `hooke parts` lists the types.",
                                            described(*type_name), did_you_mean(type_name->text, known)));
    return nullptr;
  }
  if (id != nullptr && !has_id) report(id, "id", formatted("it is {}. Give a name in double quotes.", described(*id)));
  if (has_id && (id->text == "energy" || id->text == "momentum"))
    report(id, "id", "this id is reserved. Choose another.");
  const PartDeclaration& declaration = type->declaration;
  if (const Directory::Part* earlier =
          build.model.directory.add({has_id ? id->text : declaration.type, part.line, &declaration}, has_id))
    report(id, "id", formatted("the part on line {} has this id too. Rename one of them.", earlier->line));
  if (!declaration.exists_in(build.model.dimensions))
    report(type_name, "type",
           formatted("a {0} exists only in {1} dimensions. Set \"dimensions\" to that.", declaration.type,
                     declaration.dimensions_in_words()));
  return type;
}

struct Pending {
  const PartType* type;
  PartBuilder builder;
  bool is_sound;
};

std::vector<Pending> enter_parts(BuildContext& build, const Value& parts) {
  std::vector<Pending> pending;
  pending.reserve(parts.items.size());
  for (const Value& part : parts.items) {
    const PartType* type = enter(build, part);
    if (type == nullptr) continue;
    PartBuilder builder(build, part, type->declaration.fields, {build.model.directory.size() - 1, 0});
    const bool is_sound = type->declaration.exists_in(build.model.dimensions) && attempt(type->count, builder);
    builder.pause();
    pending.push_back({type, std::move(builder), is_sound});
  }
  return pending;
}

void place_parts(BuildContext& build, std::vector<Pending>& pending) {
  Model& model = build.model;
  for (auto& [type, builder, is_sound] : pending) {
    builder.resume();
    if (build.is_overfull && type->declaration.group == "Generators") {
      builder.report("", "");  // not shown, but it makes the part a faulty one
      is_sound = false;
    }
    const int first_node = model.node_count();
    is_sound = is_sound && attempt(type->place, builder);
    // A stand-in keeps the parts that name a faulty node from reporting it missing.
    if (!is_sound && type->declaration.group == "Nodes" && model.node_count() == first_node)
      build.add_node({.node = {.kind = Node::Kind::body}, .mass = 1, .position = builder.vector("position")});
    builder.entry().first_node = first_node;
    builder.entry().node_count = model.node_count() - first_node;
    builder.pause();
  }
  build.lay_out();
}

/// Enters what the batches have gained as the part's. `sizes` are theirs before it, and then after.
void note_elements(PartBuilder& part, std::vector<int>& sizes) {
  const auto& batches = part.model().batches;
  sizes.resize(batches.size());
  for (int batch = 0; batch < std::ssize(batches); ++batch)
    if (const int size = batches[batch]->size(); size > sizes[batch])
      part.entry().elements.push_back({batch, std::exchange(sizes[batch], size), size});
}

void build_parts(std::vector<Pending>& pending) {
  std::vector<int> batch_sizes;
  for (int stage = 0; stage <= static_cast<int>(PartType::Stage::couplings); ++stage) {
    for (auto& [type, builder, is_sound] : pending) {
      if (static_cast<int>(type->stage) != stage) continue;
      builder.resume();
      builder.build().building = builder.label().part;
      const Directory& directory = builder.model().directory;
      if (builder.has("id") && (directory.find_generated_node(builder.part()) || directory.find_link(builder.part())))
        builder.report("id", "a generator makes a part with this id too. Choose another.");
      if (is_sound) attempt(type->build, builder);
      note_elements(builder, batch_sizes);
      builder.check_rest();
      builder.context().current.place = builder.context().starting.place = std::nullopt;
    }
  }
}

/// The diagonal of the box round the nodes, shapes and fixed points.
double scene_size(const Model& model) {
  Vector<double> low(model.dimensions), high(model.dimensions);
  bool is_empty = true;
  const auto include = [&](const Vector<double>& point, double radius) {
    for (int axis = 0; axis < model.dimensions; ++axis) {
      low[axis] = std::min(is_empty ? INFINITY : low[axis], point[axis] - radius);
      high[axis] = std::max(is_empty ? -INFINITY : high[axis], point[axis] + radius);
    }
    is_empty = false;
  };
  const std::vector<double>& position = model.start->position;
  for (int index = 0; index < model.node_count(); ++index) {
    const Node& node = model.nodes[index];
    const Vector<double> centre(&position[model.dofs.first_of(index)], model.dimensions);
    include(centre, node.compound < 0 ? node.radius : model.reach_of(index));
    if (node.outline < 0) continue;
    for (const auto& [x, y] : model.surfaces.outlines[node.outline])
      include(centre + turned(Vector<double>(x, y), position[node.angle]), 0);
  }
  // Bodies with no shape at one place may be apart by rounding, which is no size.
  double gyration = 0;
  for (const int angle : model.dofs.angles())
    if (model.mass[angle] > 0)
      gyration = std::max(gyration, std::sqrt(model.mass[angle] / model.mass_of(model.dofs.node_of(angle))));
  const double diagonal = norm(high - low);
  return diagonal > 1e-9 * gyration ? diagonal : 1;
}

/// In the order of the file, each once, and without those that only follow from another.
void tidy(std::vector<Diagnostic>& list, const std::string& file) {
  std::erase_if(list, [](const Diagnostic& item) { return item.message.empty(); });
  const auto key = [&](const Diagnostic& item) {
    return std::tuple<bool, const std::string&, int>(item.file != file, item.file, item.line);
  };
  ranges::stable_sort(list, [&](const auto& left, const auto& right) { return key(left) < key(right); });
  std::vector<Diagnostic> kept;
  for (Diagnostic& item : list) {
    constexpr std::size_t lookback = 20;
    const auto is_same = [&](const Diagnostic& other) { return other.text() == item.text(); };
    if (std::none_of(kept.end() - std::ptrdiff_t(std::min(lookback, kept.size())), kept.end(), is_same))
      kept.push_back(std::move(item));
  }
  list = std::move(kept);
}

}  // namespace

Compiler::Compiler(std::shared_ptr<const Document> document, const std::vector<PartType>& types)
    : document_(std::move(document)),
      types_(&types),
      files_(document_->folder,
             document_->root.find("parameters") != nullptr || document_->root.find("changes") != nullptr) {}

std::shared_ptr<const Model> Compiler::compile(const Extras& extras) {
  std::vector<Diagnostic> problems;
  std::shared_ptr<const Model> model = draft(extras, problems);
  if (!problems.empty()) throw InputError(std::move(problems));
  return model;
}

std::shared_ptr<const Model> Compiler::draft(const Extras& extras, std::vector<Diagnostic>& problems) {
  check_version(*document_);
  return build_model(changed_, extras, problems);
}

std::shared_ptr<const Model> Compiler::recompile(const ParameterValues& values) {
  ParameterValues changed = values;
  changed.insert(changed_.begin(), changed_.end());
  std::vector<Diagnostic> problems;
  std::shared_ptr<const Model> model = build_model(changed, nullptr, problems);
  if (!problems.empty()) throw InputError(std::move(problems));
  changed_ = std::move(changed);
  return model;
}

Compiler Compiler::successor(std::shared_ptr<const Document> document, const Model& model,
                             const EvalContext<double>& now, const std::vector<std::string>& redefined) const {
  Compiler next(std::move(document), *types_);
  const Value* parts = next.document_->root.find("parts");
  if (parts != nullptr)
    next.identities_of_parts_ = identities_of_parts_.edited(*document_->root.find("parts"), *parts, model, now);
  next.changed_ = changed_;
  for (const std::string& name : redefined) next.changed_.erase(name);
  Environment starting = reading_context(model.dimensions).starting;
  for (const std::string& name : starting.parameter_names())
    next.at_start_[name] = starting.parameter(name).value_or(0);
  return next;
}

void Compiler::add_last(int part, std::function<void(PartBuilder&)> build) {
  last_owner_ = part;
  build_last_ = std::move(build);
}

ReadingContext Compiler::context_with(const ParameterValues& changed, int dimensions) const {
  const Value* parameters = document_->root.find("parameters");
  ReadingContext context{.file = document_->file,
                         .dimensions = dimensions,
                         .current = Environment(parameters, changed, &tables_),
                         .starting = Environment(parameters, at_start_, &tables_)};
  for (Environment* environment : {&context.current, &context.starting})
    environment->add_signals(document_->root.find("signals"), document_->root.find("states"));
  return context;
}

std::shared_ptr<const Model> Compiler::build_model(const ParameterValues& changed, const Extras& extras,
                                                   std::vector<Diagnostic>& problems) {
  const Value& root = document_->root;
  ReadingContext context = context_with(changed, 2);
  auto model = std::make_shared<Model>();
  model->file = document_->file;
  model->is_tuned = is_tuned_;
  model->batches.push_back(std::make_unique<LinearBatch>());
  model->linear = static_cast<LinearBatch*>(model->batches.front().get());
  BuildContext build{.model = *model,
                     .context = context,
                     .files = files_,
                     .types = *types_,
                     .first = first_.get(),
                     .identities = &identities_of_parts_};

  PartBuilder scene(build, root, scene_fields(), {}, "", {});
  read_tables(scene, root, files_, tables_, [&](std::string_view name) {
    const PartType* type = build.find_type(name);
    return type != nullptr ? &type->declaration.fields : nullptr;
  });
  if (!first_) check_parameters(scene, tables_);
  model->definitions = std::make_shared<Definitions>(Definitions{document_, changed, tables_});
  const std::size_t earlier_problems = context.problems.size();
  model->dimensions = context.dimensions = scene.integer("dimensions");
  model->dofs = DofLayout(model->dimensions);
  const bool has_space = context.problems.size() == earlier_problems;

  const Value* parts = scene.raw("parts");
  if (parts != nullptr && !parts->is(Type::list)) {
    scene.report("parts", formatted("it is {}. Give a list of parts in [ ].", described(*parts)));
  } else if (parts != nullptr && has_space) {
    std::vector<Pending> pending = enter_parts(build, *parts);
    place_parts(build, pending);
    const std::vector<const Value*> signals = read_signals_and_states(scene);
    model->gravity = scene.vector_signal("gravity");
    for (const Signal& component : model->gravity.components)
      model->starting_gravity.push_back(scene.at_start(component));
    model->impact_time = scene.number("impact_time");
    read_surroundings(scene);
    build_parts(pending);
    add_node_damping(scene);
    for (const auto& batch : model->batches) {
      batch->number_rows(model->row_count);
      model->row_count += batch->row_count();
    }
    bind_signals(scene, signals);
    read_changes(scene);
    if (build_last_) {
      static const Value nothing{.type = Type::object};
      static const Fields no_fields;
      PartBuilder last(build, nothing, no_fields, {last_owner_, 0});
      build_last_(last);
    }
    model->start = first_ ? first_->start
                          : std::make_shared<Model::Start>(
                                Model::Start{std::move(build.start.position), ZeroArray(build.start.velocity)});
    model->size = first_ ? first_->size : scene_size(*model);
    if (extras) extras(scene, *model);
    if (!first_) scene.check_rest();
    if (spares_memory_ && context.problems.empty()) model->linear->derive_rest_lengths(model->start->position.data());
  }

  const auto declaration_of = [&](std::string_view name) {
    const PartType* type = build.find_type(name);
    return type != nullptr ? &type->declaration : nullptr;
  };
  if (!first_) check_units(root, context.file, declaration_of, context.problems);

  tidy(context.problems, context.file);
  problems = std::move(context.problems);
  if (!model->start) model->start = std::make_shared<Model::Start>();
  if (!first_) {
    context.warnings.insert(context.warnings.end(), document_->warnings.begin(), document_->warnings.end());
    tidy(context.warnings, context.file);
    warnings_ = std::move(context.warnings);
    first_ = model;
  }
  return model;
}

}  // namespace hooke
