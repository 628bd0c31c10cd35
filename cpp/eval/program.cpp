#include "eval/program.hpp"

namespace cfr {
namespace {

using Operand = Program::Operand;

/// Keeps each pending value as a sum of operands, and emits it only when another operator needs it.
class Compiler {
public:
    Compiler(Program& program, std::vector<Operand>& pending, std::vector<Index>& starts)
        : program_(program), pending_(pending), starts_(starts) {}

    void compile(const Expression& expression) {
        for (Index i = 0; i < expression.size(); ++i) {
            const Node& node = expression.nodes[i];
            if (node.is_parameter()) {
                push({ones(), static_cast<std::int32_t>(program_.parameter_nodes.size())});
                program_.parameter_nodes.push_back(i);
            } else if (node.op == Op::Constant) {
                push({ones(), -1, node.value});
            } else if (node.op == Op::Variable) {
                push({node.input});
            } else {
                operate(node.op);
            }
        }
        const Operand value = pop();
        const bool is_last_result =
            value.column > ones() && value.parameter < 0 && value.factor == 1.0;
        if (!is_last_result) {
            emit(Op::Add, &value, 1);
        }
    }

private:
    [[nodiscard]] std::int32_t ones() const { return static_cast<std::int32_t>(program_.ones()); }

    void push(const Operand& operand) {
        starts_.push_back(length(pending_));
        pending_.push_back(operand);
    }

    void operate(Op op) {
        if (op == Op::Sub || op == Op::Neg) {
            std::for_each(pending_.begin() + starts_.back(), pending_.end(),
                          [](Operand& term) { term.factor = -term.factor; });
        }
        if (op == Op::Add || op == Op::Sub) {
            starts_.pop_back();
        } else if (arity(op) == 2) {
            const Operand right = pop();
            const Operand left = pop();
            push(op == Op::Mul && scales(left, right) ? product(left, right)
                                                      : combine(op, left, right));
        } else if (op != Op::Neg) {
            const Operand operand = pop();
            push(emit(op, &operand, 1));
        }
    }

    [[nodiscard]] bool scales(const Operand& a, const Operand& b) const {
        return (a.column == ones() || b.column == ones()) && (a.parameter < 0 || b.parameter < 0);
    }

    [[nodiscard]] Operand product(const Operand& a, const Operand& b) const {
        return {a.column == ones() ? b.column : a.column, std::max(a.parameter, b.parameter),
                a.factor * b.factor};
    }

    /// The coefficient of a product or quotient moves outside, where it can be a linear parameter.
    Operand combine(Op op, const Operand& left, const Operand& right) {
        std::array<Operand, 2> both{left, right};
        Operand& weighted = both[op == Op::Mul && left.parameter < 0 ? 1 : 0];
        const bool moves = (op == Op::Mul || op == Op::Div) && weighted.parameter >= 0;
        const std::int32_t parameter = moves ? std::exchange(weighted.parameter, -1) : -1;
        return {emit(op, both.data(), 2).column, parameter};
    }

    /// The top value as one operand.
    Operand pop() {
        Operand* first = &pending_[starts_.back()];
        const Index count = length(pending_) - starts_.back();
        if (count > 1 && program_.centre != nullptr) {
            centre(first, count);
        }
        const Operand value = count == 1 ? *first : emit(Op::Add, first, count);
        pending_.resize(starts_.back());
        starts_.pop_back();
        return value;
    }

    /// Moves a sum's free constant to its front, where `shift_constants` looks for it.
    void centre(Operand* first, Index count) const {
        Operand* constant = std::find_if(first, first + count, [&](const Operand& term) {
            return term.column == ones() && term.parameter >= 0 && term.factor != 0.0;
        });
        if (constant != first + count) {
            std::swap(*first, *constant);
            std::for_each(first, first + count, [&](Operand& term) {
                term.column +=
                    term.column < program_.inputs ? static_cast<std::int32_t>(program_.inputs) : 0;
            });
        }
    }

    Operand emit(Op op, const Operand* first, Index count) {
        const bool has_parameters = std::any_of(first, first + count, [&](const Operand& operand) {
            const Index source = operand.column - program_.first_result();
            return operand.parameter >= 0 ||
                   (source >= 0 && program_.instructions[source].has_parameters);
        });
        program_.instructions.push_back({op, static_cast<std::int32_t>(program_.operands.size()),
                                         static_cast<std::int32_t>(count), has_parameters});
        program_.operands.insert(program_.operands.end(), first, first + count);
        return {ones() + static_cast<std::int32_t>(program_.instructions.size())};
    }

    Program& program_;
    std::vector<Operand>& pending_;
    std::vector<Index>& starts_;
};

}  // namespace

Program::Program(const Expression& expression, Index inputs, const Array* centre)
    : inputs(inputs), centre(centre) {
    assign(expression);
}

void Program::assign(const Expression& expression) {
    const auto renew = [&](auto&... lists) {
        ((lists.clear(), lists.reserve(expression.nodes.size() + 1)), ...);
    };
    renew(operands, instructions, parameter_nodes, pending_, starts_);
    Compiler(*this, pending_, starts_).compile(expression);
}

Vector Program::read(const Expression& expression) const {
    Vector parameters(length(parameter_nodes));
    std::transform(parameter_nodes.begin(), parameter_nodes.end(), parameters.begin(),
                   [&](Index node) { return expression.nodes[node].value; });
    shift_constants(parameters, 1.0);
    return parameters;
}

void Program::write(Vector parameters, Expression& expression) const {
    shift_constants(parameters, -1.0);
    for (Index i = 0; i < parameters.size(); ++i) {
        expression.nodes[parameter_nodes[i]].value = parameters[i];
    }
}

void Program::shift_constants(Vector& parameters, double direction) const {
    for (const Instruction& instruction : instructions) {
        const Operand& constant = operands[instruction.first];
        for (Index i = instruction.first; i < instruction.first + instruction.count; ++i) {
            if (is_centred(operands[i].column)) {
                const double shift =
                    weight(operands[i], parameters) * (*centre)[operands[i].column - inputs];
                parameters[constant.parameter] += direction * shift / constant.factor;
            }
        }
    }
}

}  // namespace cfr
