/* Loading and scoring each model that the arguments name. */
#include "failing.h"

#include "base/memory.h"
#include "base/text.h"

#include <trotter/pmml.h>

#include <math.h>
#include <stdlib.h>
#include <zlib.h>

enum { ROWS = 40, MOST_INPUTS = 4096, LARGEST_MODEL = 1 << 20 };

static char **paths;
static double numbers[ROWS];
static tr_pmml_text texts[ROWS];

/* A pattern needs more than its first stack for the long text. */
static int make_rows(void **state) {
    (void)state;
    static char long_text[4000];
    static const char *const words[] = {"a", "b", "1", "Pin 42, or 43", "2031-05-06"};
    for (size_t row = 1; row < ROWS; row++) {
        const char *word = words[row % TR_COUNT(words)];
        numbers[row] = row % 7 ? (double)(row % 4) : NAN;
        if (row % 11) texts[row] = (tr_pmml_text){word, strlen(word)};
    }
    texts[0] = (tr_pmml_text){memset(long_text, 'a', sizeof long_text), sizeof long_text};
    return 0;
}

static void note_scores(const tr_pmml_info *info, tr_pmml_scores scores) {
    note_result(&(bool){info->verification_failure}, sizeof(bool));
    note_result(scores.faults, ROWS * sizeof *scores.faults);
    for (const tr_pmml_column *at = scores.columns; at < scores.columns + info->output_count; at++)
        for (size_t row = 0; row < ROWS; row++)
            if (at->texts) note_result(at->texts[row].data, at->texts[row].size);
            else note_result(&at->numbers[row], sizeof(double));
}

/* A scorer outlives a failure, so the second call must give the right scores whatever the first
 * did. Frees the model. */
static tr_status score(tr_pmml *model, tr_error *err) {
    const tr_pmml_info *info = tr_pmml_describe(model);
    static tr_pmml_column inputs[MOST_INPUTS];
    assert_true(info->input_count <= MOST_INPUTS);
    for (size_t i = 0; i < info->input_count; i++)
        inputs[i] =
            (tr_pmml_column){info->inputs[i].type == TR_PMML_STRING ? NULL : numbers, texts};
    tr_pmml_scorer *scorer = NULL;
    tr_pmml_scores scores;
    tr_status status = tr_pmml_scorer_open(model, &scorer, err);
    if (status == TR_OK) {
        status = tr_pmml_score(scorer, inputs, ROWS, &scores, err);
        if (status == TR_NO_MEMORY) status = tr_pmml_score(scorer, inputs, ROWS, &scores, err);
        assert_int_equal(status, TR_OK);
        note_scores(info, scores);
    }
    tr_pmml_scorer_close(scorer);
    tr_pmml_free(model);
    return status;
}

static tr_status load_and_score(void *path, tr_error *err) {
    tr_pmml *model;
    TR_TRY(tr_pmml_load(path, &model, err));
    return score(model, err);
}

static tr_status parse_and_score(void *bytes, tr_error *err) {
    const tr_text *xml = bytes;
    tr_pmml *model;
    TR_TRY(tr_pmml_parse(xml->data, xml->size, &model, err));
    return score(model, err);
}

static void files_survive_each_failure(void **state) {
    (void)state;
    assert_non_null(*paths);
    for (char **path = paths; *path; path++) fail_each_allocation(*path, load_and_score, *path);
}

static tr_text gzipped(tr_text plain) {
    static char packed[LARGEST_MODEL];
    z_stream stream = {.next_in = (Bytef *)plain.data,
                       .avail_in = (uInt)plain.size,
                       .next_out = (Bytef *)packed,
                       .avail_out = sizeof packed};
    assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, 0), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return (tr_text){packed, stream.total_out};
}

static void bytes_survive_each_failure(void **state) {
    (void)state;
    static char bytes[LARGEST_MODEL];
    gzFile file = gzopen(*paths, "rb");
    assert_non_null(file);
    tr_text plain = {bytes, gzfread(bytes, 1, sizeof bytes, file)}, packed = gzipped(plain);
    gzclose(file);
    fail_each_allocation("plain bytes", parse_and_score, &plain);
    fail_each_allocation("gzipped bytes", parse_and_score, &packed);
}

int main(int argc, char **argv) {
    (void)argc;
    paths = argv + 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_survive_each_failure),
        cmocka_unit_test(bytes_survive_each_failure),
    };
    return cmocka_run_group_tests(tests, make_rows, NULL);
}
