/* The readers of a user's network, and of a routing table. Only src/net includes this. */
#ifndef I4_NET_GRAPH_FILE_H
#define I4_NET_GRAPH_FILE_H

#include "data/columns.h"
#include "net/stored.h"

/* A file that is being read. A message about it does not name it: the caller does. */
struct i4_graph_file {
    const char *name;
    struct i4_text contents;
    struct i4_diagnostics *notes;
    struct i4_error *error;
};

/* Turns the contents into UTF-8, unless they are a .npy file. */
bool i4_graph_file_decode(struct i4_graph_file *file);

/* Decodes the contents, and tells the format by them. */
bool i4_graph_file_parse(struct i4_graph_file *file, struct i4_link_list *list);

enum { I4_MAX_ROW_NUMBERS = 3 };

/* `row` has the first I4_MAX_ROW_NUMBERS numbers of a row that has `count`. */
typedef bool i4_row_taker(void *context, const uint32_t *row, size_t count, struct i4_error *error);

struct i4_row_form {
    const char *names[I4_MAX_ROW_NUMBERS][I4_COLUMN_NAMES]; /* that a header may give each column */
    unsigned required;                                      /* columns; any other is optional */
    i4_row_taker *take;
};

/* Reads the contents as a table of whole numbers from 0 up. A row's failure gets its line. */
bool i4_graph_file_rows(const struct i4_graph_file *file, const struct i4_row_form *form,
                        void *context);

bool i4_graph_file_node_link(const struct i4_graph_file *file, struct i4_link_list *list);
bool i4_graph_file_anynet(const struct i4_graph_file *file, struct i4_link_list *list);

/* Whether the text begins as an anynet file does. */
bool i4_graph_file_is_anynet(const char *text);

/* Refuses a delay that is not a whole number from 1 to I4_MAX_LINK_DELAY. */
bool i4_link_delay_check(double delay, struct i4_error *error);

#endif
