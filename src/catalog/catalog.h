/* Finding functions, checking their calls and running them. */
#ifndef TR_CATALOG_CATALOG_H
#define TR_CATALOG_CATALOG_H

#include "catalog/function.h"

/** The families in the order of the reference; NULL past the last. */
const tr_family *tr_catalog_family(size_t index);

/** A class name as a script may write it: without the package, if that is Pig's own. */
const char *tr_short_name(const char *class_name);

const char *tr_without_package(const char *class_name);

/** The function with this class name, or short name if it is one of Pig's own; NULL if none. */
const tr_function *tr_catalog_find(const char *name);

/** The name that was probably meant by one that is not in the catalog, or NULL. */
const char *tr_catalog_suggest(const char *name);

/** Completes a binding whose members up to `arg_count`, and `seed`, are set: picks a signature,
 *  changes the arguments' types to those that it takes, and sets the rest. A one-field tuple is
 *  accepted for a scalar. Runs under a guard of the binding's arena. */
tr_status tr_bind(tr_binding *binding, tr_error *err);

/** Releases a binding. One that tr_bind() refused holds nothing. */
void tr_unbind(tr_binding *binding);

/** Calls the function on `rows` rows of arguments, through whichever C implementation it has, and
 *  applies the rule for nulls. A result that the function leaves unset is null. Runs under a guard
 *  of the call's arena. */
tr_status tr_invoke(tr_call *call, const tr_value *args, size_t rows, tr_value *out);

#endif
