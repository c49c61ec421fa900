#include "cli/options.h"

#include "cli/console.h"
#include "engine/settings.h"

enum { HELP_COLUMN = 28 };

static const tr_option help_option = {"-h, --help", .help = "Show this help"};

static bool read_thread_count(const char *text, void *out) {
    int64_t count;
    if (!tr_parse_thread_count(text, &count)) return false;
    *(size_t *)out = (size_t)count;
    return true;
}

static bool read_size(const char *text, void *out) { return tr_parse_size(text, out); }

static const tr_option_type thread_count_type = {"a whole number from 1 to 1024",
                                                 read_thread_count};
static const tr_option_type size_type = {"a size, such as 512MB", read_size};

static const tr_option *with_resources(tr_arena *arena, const tr_option *own, tr_resources *out) {
    const tr_option shared[] = {
        {"--threads", "N", "Use this many threads, and not one for each core",
         .type = &thread_count_type, .out = &out->threads},
        {"--memory-limit", "SIZE", "Keep within this much memory, such as 512MB",
         .type = &size_type, .out = &out->memory_limit},
        {"--temp-dir", "DIR", "Put temporary files under DIR", .value = &out->temp_folder},
        {0},
    };
    TR_LIST(tr_option) all = {0};
    for (; own->names; own++) TR_PUSH(arena, &all, *own);
    for (size_t i = 0; i < TR_COUNT(shared); i++) TR_PUSH(arena, &all, shared[i]);
    return all.items;
}

static const char *without_dashes(const char *name) { return name + 1 + (name[1] == '-'); }

/* Takes one name off a list such as "-p, -param". */
static const char *next_name(tr_arena *arena, const char **names) {
    size_t size = strcspn(*names, ",");
    const char *name = tr_arena_string(arena, *names, size);
    *names += size + strspn(*names + size, ", ");
    return name;
}

static bool is_named(tr_arena *arena, const tr_option *option, tr_text name) {
    for (const char *names = option->names; *names;)
        if (tr_text_equal(tr_text_of(without_dashes(next_name(arena, &names))), name)) return true;
    return false;
}

static void print_option(const tr_option *option) {
    if (!option->help) return;
    int width = printf("  %s %s", option->names, option->value_name ? option->value_name : "");
    printf("%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", option->help);
}

static int print_help(tr_usage usage) {
    printf("%s\nOptions:\n", usage.before);
    for (const tr_option *option = usage.options; option->names; option++) print_option(option);
    print_option(&help_option);
    if (usage.after) printf("\n%s", usage.after);
    return TR_EXIT_OK;
}

static int unknown_option(tr_arena *arena, tr_usage usage, const char *argument) {
    tr_near_miss search = {.wanted = tr_arena_string(arena, argument, strcspn(argument, "="))};
    for (const tr_option *option = usage.options; option->names; option++)
        for (const char *names = option->names; *names;) {
            const char *name = next_name(arena, &names);
            if (strlen(name) > 2) tr_near_miss_offer(&search, name);
        }
    return tr_usage_error(search.best ? tr_arena_printf(arena, "did you mean %s?", search.best)
                                      : "--help lists the options",
                          "unknown option %s", search.wanted);
}

/* Finds the option, and the value that is joined to it, as in `--root=DIR` or `-Dkey=value`. */
static const tr_option *find_option(tr_arena *arena, const tr_option *options, const char *argument,
                                    const char **joined) {
    const char *name = without_dashes(argument);
    size_t size = strcspn(name, "=");
    *joined = name[size] ? name + size + 1 : NULL;
    if (is_named(arena, &help_option, (tr_text){name, size})) return &help_option;
    for (const tr_option *option = options; option->names; option++)
        if (is_named(arena, option, (tr_text){name, size})) return option;
    *joined = name + 1;
    for (const tr_option *option = options; option->names && argument[1] == 'D'; option++)
        if (is_named(arena, option, (tr_text){name, 1})) return option;
    return NULL;
}

/* False after a mistake, which it prints. */
static bool store(tr_arena *arena, const tr_option *option, const char *argument,
                  const char *value) {
    if (!option->value_name != !value) {
        if (value) tr_usage_error(NULL, "%s: this option takes no value", argument);
        else tr_usage_error(NULL, "%s needs %s", argument, option->value_name);
        return false;
    }
    if (option->flag) *option->flag = true;
    if (option->value) *option->value = value;
    if (option->values) TR_PUSH(arena, option->values, value);
    if (!option->type || option->type->read(value, option->out)) return true;
    tr_usage_error(NULL, "%s takes %s, not '%s'", option->names, option->type->wanted, value);
    return false;
}

bool tr_read_options(tr_arena *arena, tr_usage usage, char **arguments, tr_strings *operands,
                     int *exit_status) {
    if (usage.resources) usage.options = with_resources(arena, usage.options, usage.resources);
    for (bool flags_ended = false; *arguments;) {
        const char *argument = *arguments++, *value;
        if (flags_ended || argument[0] != '-' || !argument[1]) {
            TR_PUSH(arena, operands, argument);
            continue;
        }
        flags_ended = strcmp(argument, "--") == 0;
        if (flags_ended) continue;
        const tr_option *option = find_option(arena, usage.options, argument, &value);
        if (!option || option == &help_option) {
            *exit_status = option ? print_help(usage) : unknown_option(arena, usage, argument);
            return false;
        }
        if (option->value_name && !value && *arguments) value = *arguments++;
        if (store(arena, option, argument, value)) continue;
        *exit_status = TR_EXIT_USAGE;
        return false;
    }
    return true;
}
