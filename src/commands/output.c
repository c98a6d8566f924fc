/* What a request prints: its text, its JSON and its messages. */
#include "commands/request.h"

enum { LONG_OUTPUT = 1 << 16 };

void i4_answer_set(struct i4_request *request, const char *key, json_t *value)
{
    json_object_set_new(request->answer, key, value);
}

enum i4_exit i4_refuse(struct i4_request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    i4_diagnostics_vadd(&request->diagnostics, I4_SEVERITY_ERROR, (struct i4_location){0}, format,
                        arguments);
    va_end(arguments);
    return I4_EXIT_REFUSED;
}

/* A failure that has diagnostics of its own needs no summary after them. */
enum i4_exit i4_request_fail(struct i4_request *request, const struct i4_error *error)
{
    if (error->kind == I4_ERROR_INTERRUPTED) {
        i4_diagnostics_add(&request->diagnostics, I4_SEVERITY_NOTE, (struct i4_location){0}, "%s",
                           error->message);
        return I4_EXIT_INTERRUPTED;
    }
    if (request->diagnostics.errors == 0 || error->kind == I4_ERROR_MEMORY)
        i4_refuse(request, "%s", error->message);
    return error->kind == I4_ERROR_SOURCE ? I4_EXIT_NOT_ASSEMBLED : I4_EXIT_REFUSED;
}

I4_PRINTF(2, 0)
static void print_list(struct i4_request *request, const char *format, va_list arguments)
{
    struct i4_text text = {0};
    i4_text_vprintf(&text, format, arguments);
    i4_text_add_printable(&request->out, i4_text_string(&text), text.length);
    request->out.failed |= text.failed;
    i4_text_free(&text);
}

void i4_print(struct i4_request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(request, format, arguments);
    va_end(arguments);
}

void i4_style(struct i4_request *request, enum i4_style style)
{
    static const char *const codes[] = {"0", "0;1", "0;2", "0;32", "0;1;31", "0;36"};
    if (request->colour)
        i4_text_printf(&request->out, "\033[%sm", codes[style]);
}

void i4_print_styled(struct i4_request *request, enum i4_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    i4_style(request, style);
    print_list(request, format, arguments);
    i4_style(request, I4_STYLE_PLAIN);
    va_end(arguments);
}

void i4_request_print_message(struct i4_request *request, const char *bytes, size_t size)
{
    const struct i4_client *client = request->client;
    if (!client->write)
        i4_text_append(&request->printed->messages, bytes, size);
    else if (size > 0)
        client->write(client->context, I4_STREAM_MESSAGES, bytes, size);
}

static bool print_output(struct i4_request *request, bool is_json, const char *bytes, size_t size)
{
    const struct i4_client *client = request->client;
    request->has_printed_json |= is_json && size > 0;
    if (!client->write)
        i4_text_append(is_json ? &request->printed->json : &request->printed->text, bytes, size);
    else if (size > 0 && !request->output_failed)
        request->output_failed = !client->write(client->context, I4_STREAM_OUTPUT, bytes, size);
    return !request->output_failed;
}

static void print_diagnostics(struct i4_request *request, size_t end)
{
    struct i4_text text = {0};
    while (request->diagnostics_shown < end)
        i4_diagnostic_format(&request->diagnostics.items[request->diagnostics_shown++],
                             request->client->flags & I4_COLOUR_MESSAGES, &text);
    i4_request_print_message(request, i4_text_string(&text), text.length);
    request->diagnostics.failed |= text.failed;
    i4_text_free(&text);
}

static bool has_lost_memory(const struct i4_request *request)
{
    const struct i4_printed *printed = request->printed;
    return request->out.failed || request->diagnostics.failed || i4_json_lost_memory() ||
           printed->json.failed || printed->text.failed || printed->messages.failed;
}

bool i4_request_flush(struct i4_request *request)
{
    const struct i4_diagnostics *list = &request->diagnostics;
    const bool is_json = request->is_printing_json;
    print_diagnostics(request, list->count - I4_MIN(request->late_diagnostics, list->count));
    if ((is_json || !request->json) && !has_lost_memory(request))
        print_output(request, is_json, i4_text_string(&request->out), request->out.length);
    i4_text_truncate(&request->out, 0);
    return !request->output_failed && !has_lost_memory(request);
}

bool i4_request_flush_if_long(struct i4_request *request)
{
    return request->out.length < LONG_OUTPUT ? !request->output_failed && !request->out.failed
                                             : i4_request_flush(request);
}

bool i4_request_print_file(void *context, const char *bytes, size_t size)
{
    struct i4_request *request = context;
    i4_request_flush(request);
    return print_output(request, false, bytes, size);
}

/* A client without a `write` hook always gets the JSON. */
bool i4_request_wants_json(const struct i4_request *request)
{
    return request->json || !request->client->write;
}

static bool drain(void *request)
{
    return i4_request_flush_if_long(request);
}

static void print_json(struct i4_request *request)
{
    request->is_printing_json = true;
    i4_json_stream(request->answer, &request->out, drain, request);
    if (request->add_bulk && !request->out.failed) {
        i4_text_truncate(&request->out, request->out.length - strlen("}"));
        request->add_bulk(request, request->bulk_source);
        i4_text_add(&request->out, "}");
    }
    i4_text_add(&request->out, "\n");
    i4_request_flush(request);
    request->is_printing_json = false;
}

bool i4_request_send(struct i4_request *request)
{
    if (i4_request_flush(request) && i4_request_wants_json(request)) {
        if (request->diagnostics.count > 0)
            i4_answer_set(request, "diagnostics", i4_json_diagnostics(&request->diagnostics));
        print_json(request);
    }
    request->has_printed_json = false;
    if (has_lost_memory(request))
        return false;
    json_object_clear(request->answer);
    i4_diagnostics_free(&request->diagnostics);
    request->diagnostics_shown = 0;
    return !request->output_failed;
}

static enum i4_exit report_lost_memory(struct i4_request *request)
{
    static const char message[] = I4_OUT_OF_MEMORY_MESSAGE;
    static const char answer[] = I4_OUT_OF_MEMORY_JSON;
    i4_request_print_message(request, message, sizeof message - 1);
    if (i4_request_wants_json(request) && !request->has_printed_json)
        print_output(request, true, answer, sizeof answer - 1);
    return I4_EXIT_REFUSED;
}

static const char *status_name(enum i4_exit status)
{
    static const char *const names[] = {"ok", "wrong", "error", "error", "fault", "limit"};
    return status == I4_EXIT_INTERRUPTED ? "interrupted" : names[status];
}

enum i4_exit i4_request_finish(struct i4_request *request, enum i4_exit status)
{
    const bool has_failed = status == I4_EXIT_REFUSED || status == I4_EXIT_NOT_ASSEMBLED;
    const bool has_answer = json_object_size(request->answer) > 0;
    if (request->command && request->command->render && !request->json && has_answer &&
        !request->is_text_replaced && (!has_failed || request->has_results) &&
        !has_lost_memory(request))
        request->command->render(request, request->answer);
    i4_request_flush(request);
    request->late_diagnostics = 0;
    i4_request_flush(request);
    if (i4_request_wants_json(request) && !request->is_json_complete && !has_lost_memory(request)) {
        if (!json_object_get(request->answer, "status") || status == I4_EXIT_REFUSED)
            i4_answer_set(request, "status", json_string(status_name(status)));
        i4_answer_set(request, "diagnostics", i4_json_diagnostics(&request->diagnostics));
        print_json(request);
    }
    return has_lost_memory(request) ? report_lost_memory(request) : status;
}
