#pragma once

#include "parts/common.hpp"

namespace hooke {

/// What every joint has: rows that can be switched off or broken. The first `force_rows` make up its force.
struct Joint {
  int first_row = 0, row_count = 1, force_rows = 1;
  Gate gate{};
  double break_force = INFINITY;
  int is_off = 0;  ///< a mode

  static Joint read(PartBuilder& part, int row_count, int force_rows);

  /// Sets the rows' kind, unless the joint is off.
  void switch_rows(const Pass<double>& pass, Row* rows, Row::Kind kind) const {
    for (int row = 0; row < row_count; ++row) rows[row].kind = pass.modes[is_off] != 0 ? Row::Kind::off : kind;
  }
  [[nodiscard]] double force(const double* row_force) const {
    return norm(Vector<double>(row_force + first_row, force_rows));
  }
  void review(Review& review) const;
};

/// A joint's type, with the fields and events that all have.
PartType joint_type(const char* name, const char* summary, const char* details, const Fields& fields,
                    std::vector<OutputDeclaration> outputs, void (*build)(PartBuilder&));

}  // namespace hooke
