# cython: language_level=3, boundscheck=False, wraparound=False
# distutils: language = c++
"""Cells of text to float64, correctly rounded. A cell that is no finite number becomes NaN."""

import re

from cpython cimport array
from cpython.conversion cimport PyOS_string_to_double
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.math cimport NAN, floor, isfinite, isnan
from libc.string cimport memchr, memset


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
    BLANKS_AT_ONCE = 10_000  # So that an endless run meets its limit


def _number_pattern(decimal, group_marks):
    fraction = rf"(?:[{decimal}][0-9]+)?"
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{group_marks}][0-9]{{3}})+{fraction}"
    # Neither "1," nor ",5" is a number: they are what splitting on the wrong delimiter leaves.
    bare_point = "" if decimal == "," else r"|[0-9]+\.|\.[0-9]+"
    plain = rf"(?:[0-9]+{fraction}{bare_point})(?:[eEdD][-+]?[0-9]+)?"
    return re.compile(rf"[-+]?(?:{plain}|{grouped})")


OTHER_MARK = {".": ",", ",": "."}
_GROUP_MARKS = {mark: other + " '\u2019\u00a0\u2009\u202f" for mark, other in OTHER_MARK.items()}
_NUMBER = {decimal: _number_pattern(decimal, marks) for decimal, marks in _GROUP_MARKS.items()}
_TO_PYTHON = {
    decimal: str.maketrans("dD,", "ee.", marks) for decimal, marks in _GROUP_MARKS.items()
}


cdef double parse_any(str cell, str decimal) except? -1:
    """The definition of a number. `parse_plain` is a short cut for the common ones."""
    cell = cell.strip().replace("\u2212", "-").replace("\u2013", "-")
    if _NUMBER[decimal].fullmatch(cell) is None:
        return NAN
    return PyOS_string_to_double(cell.translate(_TO_PYTHON[decimal]).encode(), NULL, NULL)


cdef inline bint is_digit(char c) noexcept:
    return c'0' <= c <= c'9'


cdef bint parse_plain(const char* text, Py_ssize_t size, char mark, double* value) noexcept:
    cdef char copy[LONGEST_PLAIN_CELL + 1]
    cdef Py_ssize_t i
    while size and text[size - 1] == c' ':
        size -= 1
    while size and text[0] == c' ':
        text += 1
        size -= 1
    if size > 1 and text[0] == c'+' and is_digit(text[1]):
        text += 1
        size -= 1
    if not 0 < size <= LONGEST_PLAIN_CELL:
        return False
    if mark == c',':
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


cdef inline bint is_letter(char c) noexcept:
    return c'a' <= c <= c'z' or c'A' <= c <= c'Z'


def parse_cell(str cell not None, str decimal not None="."):
    """The cell's value, or NaN. `decimal` is "." or ","."""
    cdef Py_ssize_t size
    cdef const char* text = PyUnicode_AsUTF8AndSize(cell, &size)
    cdef double value
    if not parse_plain(text, size, ord(decimal), &value):
        value = parse_any(cell, decimal)
    return value if isfinite(value) else NAN


def split_at_line_ends(str text not None):
    """As text.split("\\n"), but quicker on long lines, since `find` uses memchr."""
    cdef list lines = []
    cdef Py_ssize_t start = 0, end
    while (end := text.find("\n", start)) >= 0:
        lines.append(text[start:end])
        start = end + 1
    lines.append(text[start:])
    return lines


cpdef Py_ssize_t filled_width(cells) except -1:
    """The number of cells without the empty ones at the end."""
    cdef Py_ssize_t width = len(cells)
    while width:
        cell = cells[width - 1]
        if not isinstance(cell, str) or (cell and not (<str>cell).isspace()):
            break
        width -= 1
    return width


cdef bint could_be_grouped(const char* start, const char* mark, const char* end) noexcept:
    """Whether a plain number is like 1.040, whose mark may set off thousands."""
    while (end - 1)[0] == c' ':
        end -= 1
    while start[0] in b" +-":
        start += 1
    if not (1 <= mark - start <= 3 and start[0] != c'0' and end - mark == 4):
        return False
    return is_digit(mark[1]) and is_digit(mark[2]) and is_digit(mark[3])


cdef class GridBuilder:
    """A table of `width` columns that grows in place, so that the text need never be held whole.

    Rows may leave out the cells after the first `least_width`. Until `is_settled`, the builder
    gathers what the numbers show of the decimal mark.
    """

    cdef readonly array.array values  # row after row
    cdef readonly array.array lines  # each row's line in the file
    cdef readonly list labels  # by column, a code for each distinct cell that is no number
    cdef readonly list codes  # by column, each row's code or -1, up to the last row that has one
    cdef readonly str decimal
    cdef readonly bint is_settled  # whether a number could be read with this mark alone
    cdef readonly dict doubts  # by column, the line and text of the first number like 1.040
    cdef readonly bytearray has_whole  # by column, whether it has a number with no mark
    cdef readonly Py_ssize_t width
    cdef Py_ssize_t least_width
    cdef array.array row  # the row being parsed
    cdef char mark

    def __init__(
        self, Py_ssize_t width, Py_ssize_t least_width, str decimal not None, bint is_settled
    ):
        self.values, self.lines = array.array("d"), array.array("q")
        self.labels = [{} for _ in range(width)]
        self.codes = [array.array("i") for _ in range(width)]
        self.doubts, self.has_whole = {}, bytearray(width)
        self.row = array.clone(self.values, width, zero=True)
        self.width, self.least_width = width, least_width
        self.decimal, self.mark, self.is_settled = decimal, ord(decimal), is_settled

    def fill(self, rows):
        """Append (line, cells) pairs, whose cells are text or floats.

        Stop at a row that is blank, ragged or no plain list, and return it.
        """
        cdef Py_ssize_t column, count
        for line, cells in rows:
            count = len(cells)
            if type(cells) is not list or count < self.least_width:
                return line, cells
            if not 0 < filled_width(cells) <= self.width:
                return line, cells
            for column in range(self.width):
                self.take_cell(line, column, (<list>cells)[column] if column < count else "")
            self.append_row(line)
        return None

    def take_lines(self, lines, str delimiter not None, enter_blanks):
        """Append (line, text) pairs that are plainly rows. Stop at another and return it.

        Making a string of each cell costs more than parsing it, and most cells need none. Of each
        run of empty rows, `enter_blanks` gets the first line and the count.
        """
        cdef char mark = ord(delimiter)
        cdef str filling = delimiter + " "
        cdef Py_ssize_t first = 0, blanks = 0
        cdef bint is_taken, is_blank
        for line, text in lines:
            is_taken = self.take_line(line, text, mark)
            is_blank = not (is_taken or (<str>text).strip(filling))
            if is_blank:
                first = first if blanks else line
                blanks += 1
            if blanks and (not is_blank or blanks == BLANKS_AT_ONCE):
                enter_blanks(first, count=blanks)
                blanks = 0
            if not (is_taken or is_blank):
                return line, text
        if blanks:
            enter_blanks(first, count=blanks)
        return None

    cdef bint take_line(self, long long line, str text, char delimiter) except -1:
        cdef double* row = self.row.data.as_doubles
        cdef Py_ssize_t column, size, others = 0
        cdef const char* start = PyUnicode_AsUTF8AndSize(text, &size)
        cdef const char* end = start + size
        cdef const char* cell = start
        cdef const char* stop
        for column in range(self.width):
            stop = <const char*>memchr(cell, delimiter, end - cell)
            if (stop == NULL) != (column == self.width - 1):
                return False
            size = (stop if stop else end) - cell
            if not (parse_plain(cell, size, self.mark, row + column) and isfinite(row[column])):
                row[column] = NAN
                others += 1
            cell += size + 1
        if others and (others == self.width or delimiter == c' ' or '"' in text or "#" in text):
            return False
        if others or not self.is_settled and memchr(start, self.mark, end - start):
            self.look_closer(line, start, end, delimiter)
        elif not self.is_settled:
            memset(<char*>self.has_whole, True, self.width)
        self.append_row(line)
        return True

    cdef int look_closer(
        self, long long line, const char* start, const char* end, char delimiter
    ) except -1:
        """At a line's cells that are no plain numbers, and at the decimal marks of the others."""
        cdef Py_ssize_t column, size
        cdef const char* stop
        for column in range(self.width):
            stop = <const char*>memchr(start, delimiter, end - start)
            size = (stop if stop else end) - start
            if isnan(self.row.data.as_doubles[column]):
                self.take_cell(line, column, start[:size].decode())
            elif not self.is_settled:
                self.weigh_plain(line, column, start, size)
            start += size + 1
        return 0

    cdef int take_cell(self, long long line, Py_ssize_t column, cell) except -1:
        cdef double* value = self.row.data.as_doubles + column
        cdef Py_ssize_t size
        cdef const char* text
        if isinstance(cell, float):
            value[0] = PyFloat_AS_DOUBLE(cell)
            if isfinite(value[0]):
                self.has_whole[column] |= value[0] == floor(value[0])
                return 0
        else:
            text = PyUnicode_AsUTF8AndSize(cell, &size)
            if parse_plain(text, size, self.mark, value) and isfinite(value[0]):
                return 0 if self.is_settled else self.weigh_plain(line, column, text, size)
            if size and not is_letter(text[0]) and cell not in <dict>self.labels[column]:
                value[0] = parse_any(cell, self.decimal)
                if isfinite(value[0]):
                    return 0 if self.is_settled else self.weigh_any(line, column, cell, value[0])
        value[0] = NAN
        return self.take_label(column, str(cell).strip())

    cdef int take_label(self, Py_ssize_t column, str label) except -1:
        cdef dict labels = self.labels[column]
        cdef array.array codes = self.codes[column]
        cdef int code = labels.setdefault(label, len(labels))
        cdef int none = -1
        for _ in range(len(self.lines) - len(codes)):
            array.extend_buffer(codes, <char*>&none, 1)
        return array.extend_buffer(codes, <char*>&code, 1)

    cdef int weigh_plain(
        self, long long line, Py_ssize_t column, const char* text, Py_ssize_t size
    ) except -1:
        cdef const char* mark = <const char*>memchr(text, self.mark, size)
        if mark == NULL:
            self.has_whole[column] = True
        elif not could_be_grouped(text, mark, text + size):
            self.is_settled = True
        elif column not in self.doubts:
            self.doubts[column] = line, text[:size].decode().strip()
        return 0

    cdef int weigh_any(self, long long line, Py_ssize_t column, str cell, double value) except -1:
        cdef double other = parse_any(cell, OTHER_MARK[self.decimal])
        if other == value:
            self.has_whole[column] = True
        elif isnan(other):
            self.is_settled = True
        else:
            self.doubts.setdefault(column, (line, cell.strip()))
        return 0

    cdef int append_row(self, long long line) except -1:
        array.extend(self.values, self.row)
        return array.extend_buffer(self.lines, <char*>&line, 1)
