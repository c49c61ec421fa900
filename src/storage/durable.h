/* Forcing output to disk. Without it, a power cut could leave a short file under its final name.
 * On failure these are false, and set errno. */
#ifndef TR_STORAGE_DURABLE_H
#define TR_STORAGE_DURABLE_H

#include <stdbool.h>
#include <stddef.h>

/** After `appended` bytes were written: lets the disk start on them, so that forcing them is quick.
 */
void tr_write_behind(int descriptor, size_t appended);

bool tr_force_file(int descriptor);

/** A file, or a folder and all in it. */
bool tr_force_tree(const char *path);

/** The names in a folder, as after a rename. */
bool tr_force_names(const char *folder);

#endif
