#include "fraction/reading.hpp"

namespace cfr {
namespace {

// A subtree is read as a fraction's coefficients, of which one row alone is a linear function. An
// empty matrix stands for a subtree that is no fraction.

bool is_number(const Matrix& rows) {
    return rows.rows() == 1 && (rows.leftCols(rows.cols() - 1).array() == 0.0).all();
}

Matrix scaled(Matrix rows, double factor) {
    rows.topRows(std::min<Index>(2, rows.rows())) *= factor;
    return rows;
}

Matrix read_operator(Op op, Matrix a, Matrix b) {
    const Index constant = a.cols() - 1;
    if (op == Op::Neg) {
        return scaled(std::move(a), -1.0);
    }
    if ((op == Op::Add || op == Op::Sub) && std::min(a.rows(), b.rows()) == 1) {
        b = scaled(std::move(b), op == Op::Sub ? -1.0 : 1.0);
        Matrix& deeper = a.rows() > b.rows() ? a : b;
        deeper.row(0) = a.row(0) + b.row(0);
        return std::move(deeper);
    }
    if (op == Op::Mul && is_number(a)) {
        return scaled(std::move(b), a(0, constant));
    }
    if ((op == Op::Mul || op == Op::Div) && is_number(b)) {
        return scaled(std::move(a), op == Op::Mul ? b(0, constant) : 1.0 / b(0, constant));
    }
    if (op == Op::Div && a.rows() == 1) {
        Matrix rows(2 + b.rows(), a.cols());
        rows << Matrix::Zero(1, a.cols()), a, b;
        return rows;
    }
    return {};
}

}  // namespace

std::optional<Fraction> to_fraction(const Expression& expression, Index inputs) {
    expression.require_columns(inputs);
    Fraction fraction;
    fraction.coefficients = fold<Matrix>(expression, [&](const Node& node, Matrix a, Matrix b) {
        if (arity(node.op) == 0) {
            Matrix row = Matrix::Zero(1, inputs + 1);
            node.op == Op::Constant ? row(0, inputs) = node.value : row(0, node.input) = 1.0;
            return row;
        }
        const bool is_read = a.size() > 0 && (arity(node.op) == 1 || b.size() > 0);
        return is_read ? read_operator(node.op, std::move(a), std::move(b)) : Matrix();
    });
    fraction.active = fraction.coefficients.array() != 0.0;
    return fraction.rows() > 0 && fraction.coefficients.allFinite() ? std::optional(fraction)
                                                                    : std::nullopt;
}

}  // namespace cfr
