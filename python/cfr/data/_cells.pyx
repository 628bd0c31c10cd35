# cython: language_level=3, boundscheck=False, wraparound=False
# distutils: language = c++
"""Cells of text to float64, correctly rounded. A cell that is no finite number becomes NaN."""

import re

from cpython cimport array
from cpython.conversion cimport PyOS_string_to_double
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.math cimport NAN, isfinite, isnan


cdef extern from *:
    """
    #include <charconv>

    // Several times quicker than CPython's parser, but not every standard library has it.
    static bool parse_quickly(const char* first, const char* last, double* value) {
    #ifdef __cpp_lib_to_chars
        const auto result = std::from_chars(first, last, *value);
        return result.ec == std::errc() && result.ptr == last;
    #else
        char* end;
        *value = PyOS_string_to_double(first, &end, nullptr);
        if (end == first) PyErr_Clear();
        return end != first && end == last;
    #endif
    }
    """
    bint parse_quickly(const char* first, const char* last, double* value)


cdef enum:
    LONGEST_PLAIN_CELL = 64


def _number_pattern(decimal, group_marks):
    # Neither "1," nor ",5" is a number: they are what is left by splitting on the wrong delimiter.
    bare_point = r"|[0-9]+\.|\.[0-9]+" if decimal == "." else ""
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{group_marks}][0-9]{{3}})+"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{decimal}][0-9]+)?{bare_point})(?:[eEdD][-+]?[0-9]+)?")


# Until a file has shown its decimal mark, "1,234" could be either of two numbers, so it is neither.
_NEUTRAL_MARKS = "'\u2019\u00a0\u2009\u202f"
_NUMBER = {
    None: _number_pattern(".", _NEUTRAL_MARKS),
    ".": _number_pattern(".", _NEUTRAL_MARKS + ","),
    ",": _number_pattern(",", _NEUTRAL_MARKS + ". "),
}
_TO_PYTHON = {
    None: str.maketrans("dD", "ee", _NEUTRAL_MARKS),
    ".": str.maketrans("dD", "ee", _NEUTRAL_MARKS + ","),
    ",": str.maketrans("dD,", "ee.", _NEUTRAL_MARKS + ". "),
}


cdef double parse_any(str cell, str decimal) except? -1:
    """The definition of a number. `parse` takes a short cut for the common ones."""
    cell = cell.strip().replace("\u2212", "-").replace("\u2013", "-")
    if _NUMBER[decimal].fullmatch(cell) is None:
        return NAN
    return PyOS_string_to_double(cell.translate(_TO_PYTHON[decimal]).encode(), NULL, NULL)


cdef inline bint is_digit(char c) noexcept:
    return c'0' <= c <= c'9'


cdef bint parse_plain(const char* text, Py_ssize_t size, bint comma, double* value) noexcept:
    cdef char copy[LONGEST_PLAIN_CELL + 1]
    cdef Py_ssize_t i
    while size and text[size - 1] <= c' ' and text[size - 1] in b" \t\r\n":
        size -= 1
    while size and text[0] == c' ':
        text += 1
        size -= 1
    if size > 1 and text[0] == c'+' and is_digit(text[1]):
        text += 1
        size -= 1
    if not 0 < size <= LONGEST_PLAIN_CELL:
        return False
    if comma:
        for i in range(size):
            copy[i] = text[i]
            if text[i] == c'.':
                return False
            if text[i] == c',':
                if i == 0 or not (is_digit(text[i - 1]) and is_digit(text[i + 1])):
                    return False
                copy[i] = c'.'
        copy[size] = 0
        text = copy
    return parse_quickly(text, text + size, value)


cdef inline double parse(str cell, str decimal, bint comma) except? -1:
    cdef Py_ssize_t size
    cdef const char* text = PyUnicode_AsUTF8AndSize(cell, &size)
    cdef double value
    if not parse_plain(text, size, comma, &value):
        value = parse_any(cell, decimal)
    return value if isfinite(value) else NAN


def parse_cell(str cell not None, str decimal=None):
    """The cell's value, or NaN. `decimal` is ".", "," or None for a point by default."""
    return parse(cell, decimal, decimal == ",")


cdef bint is_blank(list cells, Py_ssize_t start) except -1:
    cdef Py_ssize_t i
    for i in range(start, len(cells)):
        if cells[i] and not cells[i].isspace():
            return False
    return True


cdef class Grid:
    """A table of `width` columns that grows in place, so that the text need never be held whole."""

    cdef readonly array.array values  # row after row
    cdef readonly array.array lines  # each row's line in the file
    cdef readonly dict first_faults  # by column, the first cell that is no number
    cdef readonly dict first_texts  # by column, the first such cell that isn't blank
    cdef Py_ssize_t width, least_width
    cdef str decimal

    def __init__(self, Py_ssize_t width, Py_ssize_t least_width, str decimal):
        self.values, self.lines = array.array("d"), array.array("q")
        self.first_faults, self.first_texts = {}, {}
        self.width, self.least_width, self.decimal = width, least_width, decimal

    def fill(self, rows):
        """Append (line, cells) pairs, skipping blank ones. Stop at a ragged row and return it."""
        cdef bint comma = self.decimal == ","
        cdef Py_ssize_t column, count, row = len(self.lines)
        cdef long long line
        cdef double* values
        cdef list cells
        cdef str cell
        for line, cells in rows:
            if is_blank(cells, 0):
                continue
            count = len(cells)
            if count < self.least_width or not is_blank(cells, self.width):
                return line, cells
            array.resize_smart(self.lines, row + 1)
            array.resize_smart(self.values, (row + 1) * self.width)
            self.lines.data.as_longlongs[row] = line
            values = self.values.data.as_doubles + row * self.width
            for column in range(self.width):
                cell = cells[column] if column < count else ""
                values[column] = parse(cell, self.decimal, comma)
                if isnan(values[column]) and column not in self.first_texts:
                    cell = cell.strip()
                    self.first_faults.setdefault(column, cell)
                    if cell:
                        self.first_texts[column] = cell
            row += 1
        return None
