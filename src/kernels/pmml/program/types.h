/* PMML's data types. A value of any of them is held as a double, and is missing if that is NaN: a
 * string is its number in a dictionary, a date counts days and a time counts seconds. */
#ifndef TR_PMML_PROGRAM_TYPES_H
#define TR_PMML_PROGRAM_TYPES_H

#include "base/text.h"

#include <trotter/pmml.h>

/** The numbers are in the order in which they widen. */
typedef enum pmml_type {
    PMML_UNTYPED, /**< Not stated; also the type of a constant that is missing. */
    PMML_BOOLEAN,
    PMML_INTEGER,
    PMML_FLOAT,
    PMML_DOUBLE,
    PMML_STRING,
    PMML_DATE,
    PMML_TIME,
    PMML_DATE_TIME, /**< The counts since a year follow, and have no names here. */
} pmml_type;

/** PMML_UNTYPED if no type has this name. */
pmml_type pmml_type_named(const char *name);
const char *pmml_type_name(pmml_type type);
tr_pmml_type pmml_public_type(pmml_type type);

/** Reads a value of any type but string; NaN if it is none. An integer may come out a fraction. */
double pmml_parse(tr_text text, pmml_type type);

enum { PMML_PRINT_ROOM = 48 };

/** Writes a value of any type but string. */
tr_text pmml_print(double value, pmml_type type, char room[PMML_PRINT_ROOM]);

/** Converts between types other than string; NaN if the value has no counterpart. */
double pmml_convert(double value, pmml_type from, pmml_type to);

/** Days from 1970 to the first of January of the year. */
double pmml_new_year(int64_t year);

enum { PMML_DAY = 86400 };

#endif
