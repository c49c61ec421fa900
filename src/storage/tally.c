#include "storage/tally.h"

#include "storage/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

/* The sample goes to a terminal, so it holds no control character but a tab, and no cut one. */
static void keep_sample(char kept[TR_SAMPLE_ROOM], tr_text sample) {
    size_t size = sample.size, most = TR_SAMPLE_ROOM - sizeof "...";
    if (size > most)
        for (size = most; size > 0 && (sample.data[size] & 0xc0) == 0x80;) size--;
    for (size_t i = 0; i < size; i++) {
        char byte = sample.data[i];
        kept[i] = (unsigned char)byte < ' ' && byte != '\t' ? '?' : byte;
    }
    snprintf(kept + size, sizeof "...", "%s", size < sample.size ? "..." : "");
}

void tr_tally_add(tr_tally *tally, tr_piece piece, uint64_t offset, tr_text sample) {
    if (++tally->count == 2) keep_sample(tally->second_sample, sample);
    if (tally->count > 1) return;
    tally->piece = piece;
    tally->offset = offset;
    keep_sample(tally->sample, sample);
}

bool tr_tally_alike(const tr_tally *a, const tr_tally *b) {
    if (a->trouble != b->trouble) return false;
    return a->trouble != TR_UNCONVERTED || (a->field == b->field && tr_type_same(a->type, b->type));
}

static const char *other_delimiter(const char *sample) {
    static const char *const delimiters[] = {"\t", "|", ";", ","};
    for (size_t i = 0; i < TR_COUNT(delimiters); i++)
        if (strstr(sample, delimiters[i])) return i == 0 ? "\\t" : delimiters[i];
    return NULL;
}

static void suggest_delimiter(const char *delimiter, tr_error *warning) {
    tr_error_hint(warning, "the file seems to have another delimiter: give the loader '%s'",
                  delimiter);
}

/* NULL if it is no number with commas. 1,234 may be either; the hint for it names both. */
static const char *comma_hint(const char *sample) {
    const char *comma = strrchr(sample, ',');
    if (!comma || sample[strspn(sample, "0123456789,.+- ")]) return NULL;
    if (strchr(comma, '.') || comma != strchr(sample, ','))
        return "the numbers seem to have commas between thousands: load the field as a chararray, "
               "and cast REPLACE(field, ',', '')";
    if (!strchr(sample, '.') && strspn(comma + 1, "0123456789") == 3)
        return "load the field as a chararray, and cast REPLACE(field, ',', '.') if these are "
               "decimal commas, or REPLACE(field, ',', '') if they mark thousands";
    return "the numbers seem to have decimal commas: load the field as a chararray, and cast "
           "REPLACE(REPLACE(field, '[. ]', ''), ',', '.')";
}

static void suggest_cause(const char *sample, tr_kind kind, bool undivided, tr_error *warning) {
    const char *delimiter = other_delimiter(sample), *commas = comma_hint(sample);
    if (!undivided && tr_is_number(kind) && commas) tr_error_hint(warning, "%s", commas);
    else if (*sample == '"')
        tr_error_hint(warning, "the fields seem to be quoted: try USING "
                               "org.apache.pig.piggybank.storage.CSVExcelStorage()");
    else if (delimiter && !tr_is_complex(kind)) suggest_delimiter(delimiter, warning);
    else if (undivided && strchr(sample, ' ')) suggest_delimiter(" ", warning);
    else if (kind == TR_DATETIME)
        tr_error_hint(warning, "only ISO 8601 loads as a datetime: load the field as a chararray, "
                               "and call ToDate with its pattern");
    else tr_error_hint(warning, "check the delimiter, and the order and types of the fields");
}

static const char *name_of(const tr_tally *total, const tr_type *schema) {
    return total->field < schema->field_count ? schema->fields[total->field].name : NULL;
}

static void explain_field(const tr_tally *total, const tr_type *schema, uint64_t line,
                          size_t file_count, bool undivided, tr_error *warning) {
    const char *name = name_of(total, schema), *sample = total->sample;
    if (!total->any_good)
        suggest_cause(line == 1 && *total->second_sample ? total->second_sample : sample,
                      total->type->kind, undivided, warning);
    else if (line == 1 && total->count <= file_count && !other_delimiter(sample))
        tr_error_hint(warning, "the first line seems to be a header row, which Pig loads as "
                               "data: FILTER it out");
    else if (name && strcasecmp(name, sample) == 0)
        tr_error_hint(warning, "this seems to be a header row, maybe under a title; Pig loads "
                               "both as data: FILTER them out");
}

static void describe_field(const tr_tally *total, const tr_type *schema, tr_error *warning) {
    char position[32];
    snprintf(position, sizeof position, "$%zu", total->field);
    const char *name = name_of(total, schema), *kind = tr_kind_name(total->type->kind);
    if (!name) name = position;
    if (total->count == 1)
        tr_error_set(warning, "1 value of field '%s' did not convert to %s, and is null: '%s'",
                     name, kind, total->sample);
    else
        tr_error_set(warning,
                     "%s%" PRIu64 " values of field '%s' did not convert to %s, and are null; the "
                     "first is '%s'",
                     total->any_good ? "" : "all ", total->count, name, kind, total->sample);
}

bool tr_tally_describe(const tr_tally *total, const tr_dataset *dataset, size_t file_count,
                       bool undivided, tr_error *warning) {
    const tr_format *format = dataset->format;
    const char *delimiter = other_delimiter(total->sample);
    if (total->count == 0) return false;
    if (total->trouble == TR_UNDIVIDED_LINES && (!undivided || !delimiter)) return false;
    uint64_t line = format->binary ? total->offset : tr_line_number(total->piece, total->offset);
    switch (total->trouble) {
    case TR_UNCONVERTED:
        describe_field(total, dataset->schema, warning);
        if (!format->binary && !format->read_row) /* the causes are those of delimited text */
            explain_field(total, dataset->schema, line, file_count, undivided, warning);
        break;
    case TR_ODD_LINES:
        tr_error_set(warning, "%" PRIu64 " line%s %s; the first is '%s'", total->count,
                     total->count == 1 ? "" : "s", format->odd_lines, total->sample);
        if (format->odd_lines_hint) tr_error_hint(warning, "%s", format->odd_lines_hint);
        break;
    case TR_UNDIVIDED_LINES:
        tr_error_set(warning,
                     "no line holds the delimiter, so every field but the first is null: '%s'",
                     total->sample);
        suggest_delimiter(delimiter, warning);
    }
    tr_error_prefix(warning, format->binary ? "%s, record %" PRIu64 ": " : "%s:%" PRIu64 ": ",
                    total->piece.file->name, line);
    return true;
}
