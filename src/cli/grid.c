#include "cli/grid.h"

#include "base/utf8.h"
#include "value/text_form.h"

#include <locale.h>
#include <stdlib.h>
#include <wchar.h>

void tr_grid_start_row(tr_grid *grid, const char *margin) {
    TR_PUSH(grid->arena, &grid->rows, (tr_grid_row){.margin = margin});
}

static void add_cell(tr_grid *grid, tr_grid_cell cell) {
    TR_PUSH(grid->arena, &grid->rows.items[grid->rows.count - 1].cells, cell);
}

void tr_grid_add_text(tr_grid *grid, const char *text) {
    add_cell(grid, (tr_grid_cell){.text = text});
}

static bool is_control(char c) { return (unsigned char)c < ' ' || c == '\x7f'; }

static bool needs_quotes(tr_text text) {
    if (text.size == 0 || strchr(" '", text.data[0]) || text.data[text.size - 1] == ' ')
        return true;
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == '|' || is_control(text.data[i])) return true;
    return false;
}

static void put_quoted(tr_buffer *out, tr_text text) {
    static const char special[] = "\n\t\r'\\", letters[] = "ntr'\\";
    tr_buffer_put(out, '\'');
    for (size_t i = 0; i < text.size; i++) {
        const char *known = memchr(special, text.data[i], sizeof special - 1);
        if (known) tr_buffer_printf(out, "\\%c", letters[known - special]);
        else if (is_control(text.data[i])) tr_buffer_printf(out, "\\u%04x", text.data[i]);
        else tr_buffer_put(out, text.data[i]);
    }
    tr_buffer_put(out, '\'');
}

void tr_grid_add_value(tr_grid *grid, tr_value value) {
    tr_text text = tr_utf8_repair(grid->arena, tr_value_to_text(grid->arena, value));
    tr_buffer cell = {.arena = grid->arena};
    if (!tr_is_null(value) && needs_quotes(text)) put_quoted(&cell, text);
    else tr_buffer_add(&cell, text.data, text.size);
    if (grid->longest_cell && cell.size > grid->longest_cell) {
        cell.size = grid->longest_cell - strlen("...");
        while (tr_is_continuation(cell.data[cell.size])) cell.size--;
        tr_buffer_puts(&cell, "...");
    }
    add_cell(grid, (tr_grid_cell){tr_buffer_string(&cell), tr_is_number(value.kind)});
}

/* The columns that UTF-8 takes on a terminal, whatever the user's locale. */
static size_t display_width(tr_arena *arena, const char *text) {
    size_t size = strlen(text);
    if (tr_is_ascii((tr_text){text, size})) return size;
    wchar_t *wide = TR_NEW_ARRAY(arena, wchar_t, size + 1);
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), earlier = uselocale(utf8);
    int width = mbstowcs(wide, text, size) == (size_t)-1 ? -1 : wcswidth(wide, size);
    uselocale(earlier);
    if (utf8) freelocale(utf8);
    return width < 0 ? size : (size_t)width;
}

typedef TR_LIST(size_t) widths;

static void print_row(tr_buffer *out, const tr_grid_row *row, widths columns) {
    tr_buffer_printf(out, "%s|", row->margin);
    for (size_t i = 0; i < columns.count; i++) {
        tr_grid_cell cell = i < row->cells.count ? row->cells.items[i] : (tr_grid_cell){.text = ""};
        int gap = (int)(columns.items[i] - display_width(out->arena, cell.text));
        tr_buffer_printf(out, " %*s%s%*s |", cell.is_number ? gap : 0, "", cell.text,
                         cell.is_number ? 0 : gap, "");
    }
    tr_buffer_put(out, '\n');
}

static void print_rule(tr_buffer *out, const char *margin, widths columns) {
    tr_buffer_printf(out, "%s|", margin);
    TR_EACH (width, columns) {
        for (size_t i = 0; i < *width + 2; i++) tr_buffer_put(out, '-');
        tr_buffer_put(out, '|');
    }
    tr_buffer_put(out, '\n');
}

void tr_grid_print(const tr_grid *grid, tr_buffer *out) {
    widths columns = {0};
    TR_EACH (row, grid->rows)
        for (size_t i = 0; i < row->cells.count; i++) {
            size_t width = display_width(grid->arena, row->cells.items[i].text);
            if (i == columns.count) TR_PUSH(grid->arena, &columns, width);
            if (width > columns.items[i]) columns.items[i] = width;
        }
    TR_EACH (row, grid->rows) {
        print_row(out, row, columns);
        if (row == grid->rows.items) print_rule(out, row->margin, columns);
    }
}

const char *tr_column_title(tr_arena *arena, const tr_type *schema, size_t index) {
    const char *name = index < schema->field_count ? schema->fields[index].name : NULL;
    return name ? name : tr_arena_printf(arena, "$%zu", index);
}
