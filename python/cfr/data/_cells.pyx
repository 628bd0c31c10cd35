# cython: language_level=3, boundscheck=False, wraparound=False
# distutils: language = c++
"""Cells of text to float64, correctly rounded. A cell that is no finite number becomes NaN."""

import re

from cpython cimport array
from cpython.conversion cimport PyOS_string_to_double
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.math cimport NAN, isfinite, isnan
from libc.string cimport memchr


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
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{group_marks}][0-9]{{3}})+"
    # Neither "1," nor ",5" is a number: they are what splitting on the wrong delimiter leaves.
    bare_point = "" if decimal == "," else r"|[0-9]+\.|\.[0-9]+"
    mantissa = rf"(?:{whole})(?:[{decimal or '.'}][0-9]+)?{bare_point}"
    return re.compile(rf"[-+]?(?:{mantissa})(?:[eEdD][-+]?[0-9]+)?")


# Until a file has shown its decimal mark, "1,234" could be either of two numbers, so it is neither.
_GROUP_MARKS = {
    decimal: other_mark + " '\u2019\u00a0\u2009\u202f"
    for decimal, other_mark in ((None, ""), (".", ","), (",", "."))
}
_NUMBER = {decimal: _number_pattern(decimal, marks) for decimal, marks in _GROUP_MARKS.items()}
_TO_PYTHON = {
    decimal: str.maketrans("dD,", "ee.", marks) for decimal, marks in _GROUP_MARKS.items()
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
    while size and text[size - 1] in b" \n":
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
                if not (0 < i < size - 1 and is_digit(text[i - 1]) and is_digit(text[i + 1])):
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
    """A table of `width` columns that grows in place, so that the text need never be held whole.

    Rows may leave out the cells after the first `least_width`. `watched` holds lower-case words.
    """

    cdef readonly array.array values  # row after row
    cdef readonly array.array lines  # each row's line in the file
    cdef readonly dict first_faults  # by column, the first cell that is no number
    cdef readonly dict first_texts  # by column, the first such cell that isn't blank
    cdef readonly dict sightings  # by row, a cell that is one of the watched words
    cdef array.array row  # the row being parsed
    cdef readonly Py_ssize_t width
    cdef Py_ssize_t least_width
    cdef str decimal
    cdef bint comma
    cdef frozenset watched

    def __init__(self, Py_ssize_t width, Py_ssize_t least_width, str decimal, frozenset watched):
        self.values, self.lines = array.array("d"), array.array("q")
        self.first_faults, self.first_texts, self.sightings = {}, {}, {}
        self.row = array.clone(self.values, width, zero=True)
        self.width, self.least_width, self.watched = width, least_width, watched
        self.decimal, self.comma = decimal, decimal == ","

    def fill(self, rows):
        """Append (line, cells) pairs, skipping blank ones. Stop at a ragged row and return it."""
        cdef double* row = self.row.data.as_doubles
        cdef Py_ssize_t column
        cdef list cells
        cdef str cell
        for line, cells in rows:
            if is_blank(cells, 0):
                continue
            if len(cells) < self.least_width or not is_blank(cells, self.width):
                return line, cells
            for column in range(self.width):
                cell = cells[column] if column < len(cells) else ""
                row[column] = parse(cell, self.decimal, self.comma)
                if isnan(row[column]):
                    self.note_fault(column, cell.strip())
            self.append_row(line)
        return None

    def take_plain(self, long long line, str text not None, Py_UCS4 delimiter):
        """Append a line if it is just a full row of plain numbers, and say whether it was.

        Making a string of each cell costs more than parsing it, and most lines need none.
        """
        cdef double* row = self.row.data.as_doubles
        cdef Py_ssize_t column, size
        cdef const char* start = PyUnicode_AsUTF8AndSize(text, &size)
        cdef const char* end = start + size
        cdef const char* stop
        for column in range(self.width):
            stop = <const char*>memchr(start, delimiter, end - start)
            if (stop == NULL) != (column == self.width - 1):
                return False
            size = (stop if stop else end) - start
            if not (parse_plain(start, size, self.comma, row + column) and isfinite(row[column])):
                return False
            start += size + 1
        self.append_row(line)
        return True

    cdef note_fault(self, Py_ssize_t column, str cell):
        self.first_faults.setdefault(column, cell)
        if cell:
            self.first_texts.setdefault(column, cell)
            if cell.lower().rstrip(":") in self.watched:
                self.sightings[len(self.lines)] = cell

    cdef append_row(self, long long line):
        array.extend(self.values, self.row)
        array.extend_buffer(self.lines, <char*>&line, 1)
