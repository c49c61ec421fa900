#include "kernels/pmml/xml/arrays.h"

#define BLANKS " \t\r\n"

static tr_text unescape(pmml_loader *loader, tr_text entry) {
    if (!memchr(entry.data, '\\', entry.size)) return entry;
    char *out = tr_arena_alloc(loader->scratch, entry.size, 1);
    size_t size = 0;
    for (size_t i = 0; i < entry.size; i++)
        if (entry.data[i] != '\\' || i + 1 == entry.size || entry.data[i + 1] != '"')
            out[size++] = entry.data[i];
    return (tr_text){out, size};
}

bool pmml_next_entry(pmml_loader *loader, const char **rest, tr_text *entry) {
    const char *start = *rest + strspn(*rest, BLANKS);
    if (*start != '"') {
        *rest = start + strcspn(start, BLANKS);
        *entry = unescape(loader, (tr_text){start, (size_t)(*rest - start)});
        return entry->size > 0;
    }
    const char *end = ++start;
    while (*end && *end != '"') end += end[0] == '\\' && end[1] == '"' ? 2 : 1;
    *entry = unescape(loader, (tr_text){start, (size_t)(end - start)});
    *rest = end + (*end == '"');
    return true;
}

/* Reads at most `room` entries, and says how many there are. */
static size_t read_dense(pmml_loader *loader, const pmml_xml *array, double *out, size_t room) {
    size_t count = 0;
    tr_text entry;
    for (const char *rest = pmml_content(array); pmml_next_entry(loader, &rest, &entry); count++)
        if (count < room) out[count] = pmml_literal(loader, array, entry, PMML_DOUBLE);
    return count;
}

static void read_sparse(pmml_loader *loader, const pmml_xml *array, double *out, size_t count) {
    pmml_fill(out, count, pmml_number_or(loader, array, "defaultValue", 0));
    const pmml_xml *indices = pmml_child(array, "Indices");
    const pmml_xml *entries = pmml_next(array, indices, NULL);
    const char *index_text = indices ? pmml_content(indices) : "";
    const char *entry_text = entries ? pmml_content(entries) : "";
    for (tr_text index, entry;;) {
        bool more = pmml_next_entry(loader, &index_text, &index);
        if (more != pmml_next_entry(loader, &entry_text, &entry))
            pmml_refuse(loader, array, "%s has unequal numbers of indices and entries",
                        pmml_name(array));
        if (!more) return;
        double position = pmml_literal(loader, array, index, PMML_DOUBLE);
        if (!(position >= 1 && position <= (double)count))
            pmml_refuse(loader, array, "index %g is not between 1 and %zu", position, count);
        out[(size_t)position - 1] = pmml_literal(loader, array, entry, PMML_DOUBLE);
    }
}

void pmml_read_vector(pmml_loader *loader, const pmml_xml *parent, double *out, size_t count) {
    const pmml_xml *array = pmml_required_child(loader, parent, NULL);
    if (!pmml_is(array, "Array")) {
        read_sparse(loader, array, out, count);
        return;
    }
    size_t found = read_dense(loader, array, out, count);
    if (found != count)
        pmml_refuse(loader, array, "the Array of %s has %zu entries, where %zu are needed",
                    pmml_name(parent), found, count);
}

double *pmml_new_table(pmml_loader *loader, const pmml_xml *at, size_t rows, size_t columns) {
    pmml_spend(loader, at, rows * columns / 16);
    return TR_NEW_ARRAY(loader->keep, double, rows *columns);
}

static void read_matrix_rows(pmml_loader *loader, const pmml_xml *matrix, double *cells,
                             size_t rows, size_t columns) {
    enum { DIAGONAL, SYMMETRIC, ANY };
    int kind = pmml_choice(loader, matrix, "kind", "diagonal symmetric any", ANY);
    if ((kind != ANY && rows != columns) ||
        pmml_count(matrix, "Array") != (kind == DIAGONAL ? 1 : rows))
        pmml_refuse(loader, matrix, "Matrix must be of %zu by %zu", rows, columns);
    double *entries = TR_NEW_ARRAY(loader->scratch, double, columns);
    size_t row = 0;
    PMML_EACH (array, matrix, "Array") {
        size_t count = read_dense(loader, array, entries, columns);
        if (count > columns || (kind == SYMMETRIC && count <= row))
            pmml_refuse(loader, array, "this row of a Matrix has %zu entries", count);
        for (size_t i = 0; i < count; i++) {
            cells[(kind == DIAGONAL ? i : row) * columns + i] = entries[i];
            if (kind == SYMMETRIC) cells[i * columns + row] = entries[i];
        }
        row++;
    }
}

const double *pmml_read_matrix(pmml_loader *loader, const pmml_xml *matrix, size_t rows,
                               size_t columns) {
    double *cells = pmml_new_table(loader, matrix, rows, columns);
    pmml_fill(cells, rows * columns, pmml_number_or(loader, matrix, "offDiagDefault", 0));
    double diagonal = pmml_number_or(loader, matrix, "diagDefault", 0);
    for (size_t i = 0; i < rows && i < columns; i++) cells[i * columns + i] = diagonal;
    if (pmml_child(matrix, "Array")) read_matrix_rows(loader, matrix, cells, rows, columns);
    PMML_EACH (cell, matrix, "MatCell") {
        size_t row = pmml_size_or(loader, cell, "row", 0) - 1;
        size_t column = pmml_size_or(loader, cell, "col", 0) - 1;
        if (row >= rows || column >= columns)
            pmml_refuse(loader, cell, "MatCell is outside its Matrix of %zu by %zu", rows, columns);
        cells[row * columns + column] =
            pmml_literal(loader, cell, tr_text_of(pmml_content(cell)), PMML_DOUBLE);
    }
    return cells;
}

/* Files each cell under its column's name, so that a wide table is read in one pass. */
static const pmml_names *columns_of(pmml_loader *loader, const pmml_xml *table) {
    pmml_names *columns = pmml_recall(loader, PMML_MEMO_ELEMENT, &table, sizeof table);
    if (columns) return columns;
    columns = TR_NEW_ARRAY(loader->scratch, pmml_names, 1);
    size_t rows = pmml_count(table, "row"), at = 0;
    PMML_EACH (row, table, "row") {
        PMML_EACH (cell, row, NULL) {
            const pmml_xml **cells = pmml_names_get(columns, tr_text_of(pmml_name(cell)));
            if (!cells) {
                pmml_spend(loader, table, rows / 8);
                cells = TR_NEW_ARRAY(loader->scratch, const pmml_xml *, rows);
                pmml_names_put(loader->scratch, columns, tr_text_of(pmml_name(cell)), cells);
            }
            cells[at] = cell;
        }
        at++;
    }
    pmml_remember(loader, PMML_MEMO_ELEMENT, &table, sizeof table, columns);
    return columns;
}

const pmml_xml **pmml_table_column(pmml_loader *loader, const pmml_xml *table, const char *name) {
    const char *colon = strrchr(name, ':');
    const pmml_xml **cells =
        pmml_names_get(columns_of(loader, table), tr_text_of(colon ? colon + 1 : name));
    return cells ? cells
                 : TR_NEW_ARRAY(loader->scratch, const pmml_xml *, pmml_count(table, "row"));
}
