/* The file that is viewed: opening it, and opening it again when it has been saved. */
#ifndef I4_VIEW_WINDOW_DOCUMENT_H
#define I4_VIEW_WINDOW_DOCUMENT_H

#include "commands/program.h"
#include "debug/bookmark.h"
#include "view/view.h"
#include "view/window/font.h"

/* Zero it, set `request`, open it and configure `program`. */
struct view_document {
    struct i4_request *request; /* names the file, and keeps the diagnostics of the last reading */
    struct view_system_fonts *fonts;
    struct view *view;
    uint64_t history_bytes;
    struct i4_session_program program;
    struct i4_debugger *debugger;
    struct i4_bookmark bookmark; /* where the last run was; it outlasts a source with errors */
    enum i4_exit status;         /* of the last reading */

    struct i4_source source; /* a copy, which is there even if it does not assemble */
    struct i4_arena arena;
    bool has_noted_fonts;
    struct i4_text paths; /* of the other files that were read, each ended by a NUL */
    uint64_t stamp;       /* of the files as they were read */
    uint64_t last_stamp;  /* as they were at the last look */
};

/* Finds the fonts and makes the view. Close it even if this fails. */
bool view_document_open(struct view_document *document, struct i4_error *error);

/* Gives the view a run, at the place where the last one was; or else the source and what is wrong
 * with it. */
enum i4_exit view_document_read(struct view_document *document);

/* Whether the source, an included file or a data file has changed, and has since stayed the same
 * between two calls: an editor may save in several writes. */
bool view_document_is_stale(struct view_document *document);

/* Whether it is one of the included files or data files. */
bool view_document_depends_on(const struct view_document *document, const char *path);

/* Adds a note, once, if some text was drawn as question marks for lack of a font. True if it has.
 */
bool view_document_note_fonts(struct view_document *document);

void view_document_close(struct view_document *document);

#endif
