# cython: language_level=3, boundscheck=False, wraparound=False
# distutils: language = c++
"""Rows of numbers as CSV, each with the fewest digits that read back exactly."""

from libcpp.string cimport string


cdef extern from *:
    """
    #include <charconv>
    #include <cmath>
    #include <string>

    // As repr, but for the ".0". Several times quicker, where the standard library has it.
    static void append_number(std::string& text, double value) {
    #ifdef __cpp_lib_to_chars
        const double size = std::abs(value);
        const bool is_fixed = size == 0.0 || (size >= 1e-4 && size < 1e16);
        const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
        char cell[32];
        text.append(cell, std::to_chars(cell, cell + 32, std::isnan(value) ? size : value, format).ptr);
    #else
        char* cell = PyOS_double_to_string(value, 'r', 0, 0, nullptr);
        if (cell == nullptr) throw std::bad_alloc();
        text += cell;
        PyMem_Free(cell);
    #endif
    }
    """
    void append_number(string& text, double value) except +


def format_rows(const double[:, :] rows):
    cdef string text
    cdef Py_ssize_t row, column
    for row in range(rows.shape[0]):
        for column in range(rows.shape[1]):
            append_number(text, rows[row, column])
            text.push_back(c',' if column + 1 < rows.shape[1] else c'\n')
    return text.decode("ascii")
