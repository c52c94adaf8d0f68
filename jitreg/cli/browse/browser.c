/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What each key does. */
#include "jitreg/cli/browse/browser.h"

#include <stdlib.h>
#include <sys/param.h>

#include "jitreg/cli/browse/pages.h"

static JrView *shown(JrBrowser *browser)
{
    return &browser->views[browser->count - 1];
}

/* Takes the text. */
static void notify(JrBrowser *browser, char *text)
{
    free(browser->notice);
    browser->notice = text;
}

void jr_browser_tell(JrBrowser *browser, const char *message)
{
    jr_buffer_text(&browser->messages, message);
    jr_buffer_text(&browser->messages, "\n");
    notify(browser, jr_format("(m shows all) %s", message));
}

static char *write_page(JrBrowser *browser, const JrView *view)
{
    const JrBuffer *messages = &browser->messages;
    browser->lister.width = browser->width;
    switch (view->kind) {
    case JR_VIEW_HELP:
        return jr_page_of_help();
    case JR_VIEW_DETAILS:
        return jr_page_of_details(browser->profile, view->thread, view->function);
    case JR_VIEW_LISTING:
        return jr_page_of_listing(&browser->lister, view->function);
    default:
        return messages->size ? jr_copy_text(&jr_heap, messages->bytes, messages->size)
                              : jr_format("There are no messages.");
    }
}

static void fill(JrBrowser *browser, JrView *view)
{
    if (jr_view_is_page(view))
        jr_view_set_page(view, write_page(browser, view), browser->width);
    else
        jr_view_fill(view, browser->profile, browser->order, browser->filter);
}

static void close_views(JrBrowser *browser, size_t kept)
{
    while (browser->count > kept)
        jr_view_free(&browser->views[--browser->count]);
}

static void list_functions(JrBrowser *browser, uint32_t thread)
{
    close_views(browser, 0);
    browser->views[browser->count++] = (JrView){.kind = JR_VIEW_FUNCTIONS, .thread = thread};
    fill(browser, browser->views);
}

/* A view of the whole that is already open comes back as it was left. */
static void open_view(JrBrowser *browser, JrViewKind kind, uint32_t function)
{
    JrView *views = browser->views;
    for (size_t i = function ? browser->count - 1 : 0; i < browser->count; i++) {
        if (views[i].kind == kind && views[i].function == function) {
            close_views(browser, i + 1);
            return;
        }
    }
    if (browser->count == JR_BROWSER_VIEWS) {
        jr_view_free(&views[1]);
        memmove(&views[1], &views[2], (--browser->count - 1) * sizeof *views);
    }
    views[browser->count++] = (JrView){kind, function, .thread = views[0].thread};
    fill(browser, shown(browser));
}

void jr_browser_start(JrBrowser *browser, JrProfile *profile, const JrOptions *options,
                      unsigned order)
{
    browser->profile = profile;
    browser->order = order;
    browser->labels = jr_alloc(&jr_heap, 1, sizeof *browser->labels);
    if (profile->reading.flat)
        browser->lister = jr_lister_new(&profile->code, &profile->reading, options);
    list_functions(browser, 0);
}

void jr_browser_free(JrBrowser *browser)
{
    close_views(browser, 0);
    if (browser->lister.code)
        jr_lister_free(&browser->lister);
    jr_labels_free(browser->labels);
    free(browser->labels);
    free(browser->notice);
    free(browser->messages.bytes);
}

JrBrowserParts jr_browser_parts(const JrBrowser *browser)
{
    unsigned height = browser->height;
    bool is_table = !jr_view_is_page(jr_browser_view(browser));
    JrBrowserParts parts = {.title = height > 2,
                            .columns = is_table && height > 3,
                            .name = is_table && height > 7,
                            .status = height > 1};
    parts.rows = height - parts.title - parts.columns - parts.name - parts.status;
    return parts;
}

void jr_browser_fit(JrBrowser *browser, unsigned width, unsigned height)
{
    bool rewraps = width != browser->width;
    browser->width = width;
    browser->height = height;
    for (size_t i = 0; rewraps && i < browser->count; i++)
        if (jr_view_is_page(&browser->views[i]))
            fill(browser, &browser->views[i]);
    JrView *view = shown(browser);
    size_t rows = jr_browser_parts(browser).rows;
    size_t margin = MIN(rows / 4, 4); /* of rows that stay in sight around the cursor */
    if (view->cursor < view->top + margin)
        view->top = view->cursor - MIN(view->cursor, margin);
    if (view->cursor + margin >= view->top + rows)
        view->top = view->cursor + margin + 1 - rows;
    view->top = MIN(view->top, view->count - MIN(view->count, rows));
}

static void find(JrBrowser *browser, unsigned first, bool backwards)
{
    if (!*browser->search)
        notify(browser, jr_format("/ starts a search"));
    else if (!jr_view_find(shown(browser), browser->profile, browser->search, first, backwards))
        notify(browser, jr_format("Nothing here matches '%s'", browser->search));
}

static void set_filter(JrBrowser *browser, const char *text)
{
    memcpy(browser->filter, text, strlen(text) + 1);
    fill(browser, browser->views);
}

static void append_character(char *text, uint32_t c)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
    size_t size = strlen(text);
    if (size + more + 1 >= JR_SEARCH_MAX)
        return;
    text[size++] = (char)(leads[more] | c >> 6 * more);
    while (more--)
        text[size++] = (char)(0x80 | (c >> 6 * more & 0x3f));
    text[size] = '\0';
}

/* The list of functions narrows with each key. The other views move once the search is whole. */
static void type(JrBrowser *browser, uint32_t key)
{
    char *search = browser->search;
    size_t size = strlen(search);
    if (key == JR_KEY_ENTER || key == JR_KEY_UP || key == JR_KEY_DOWN) {
        browser->is_typing = false;
        if (size && browser->count > 1)
            find(browser, 0, false);
        return;
    }
    if (key == JR_KEY_ESCAPE || (key == JR_KEY_ERASE && !size)) {
        browser->is_typing = false;
        *search = '\0';
    } else if (key == JR_KEY_ERASE) {
        while (--size && (search[size] & 0xc0) == 0x80)
            continue;
        search[size] = '\0';
    } else if (key >= ' ' && key < JR_KEY_UP) {
        append_character(search, key);
    }
    if (browser->count == 1)
        set_filter(browser, search);
}

static bool move(JrBrowser *browser, uint32_t key)
{
    JrView *view = shown(browser);
    int64_t page = jr_browser_parts(browser).rows;
    const struct {
        uint32_t key;
        uint32_t letter;
        int64_t rows;
    } moves[] = {{JR_KEY_UP, 'k', -1},          {JR_KEY_DOWN, 'j', 1},
                 {JR_KEY_PAGE_UP, 'b', -page},  {JR_KEY_PAGE_DOWN, ' ', page},
                 {JR_KEY_HOME, '<', INT32_MIN}, {JR_KEY_END, '>', INT32_MAX}};
    for (size_t i = 0; i < JR_COUNT(moves); i++) {
        if (key != moves[i].key && key != moves[i].letter)
            continue;
        if (llabs(moves[i].rows) > 1)
            view->top = (size_t)MAX(0, (int64_t)view->top + moves[i].rows);
        jr_view_move(view, moves[i].rows);
        return true;
    }
    return false;
}

static bool press_in_tree(JrView *view, uint32_t key)
{
    uint32_t index = view->rows[view->cursor].sum.node;
    const JrNode *node = &view->tree.nodes[index];
    bool is_open = node->first_child && view->is_open[index];
    if (key == JR_KEY_ENTER || (key == JR_KEY_LEFT && is_open) || (key == JR_KEY_RIGHT && !is_open))
        jr_view_set_open(view, !is_open);
    else if (key == JR_KEY_RIGHT)
        jr_view_move(view, 1);
    else if (key == JR_KEY_LEFT && node->parent)
        jr_view_go_to_node(view, node->parent);
    else if (key == 'e')
        jr_view_open_hot_path(view);
    else
        return false;
    return true;
}

static void go_back(JrBrowser *browser)
{
    if (browser->count > 1)
        close_views(browser, browser->count - 1);
    else if (*browser->filter)
        set_filter(browser, "");
}

static void sort_by_next(JrBrowser *browser)
{
    if (browser->count > 1) {
        notify(browser, jr_format("Only the list of functions can be sorted; f shows it"));
        return;
    }
    do
        browser->order = (browser->order + 1) % (JR_ORDER_NAME + 1);
    while (browser->order != JR_ORDER_NAME && !jr_profile_has(browser->profile, browser->order));
    fill(browser, browser->views);
}

/* Opens a view if the file has what it needs, and else says what would. */
static void ask_for(JrBrowser *browser, JrViewKind kind, bool of_function)
{
    const JrView *view = shown(browser);
    bool flat = browser->profile->reading.flat;
    uint32_t function = view->function;
    if (!jr_view_is_page(view) && view->kind != JR_VIEW_THREADS && view->count)
        function = view->rows[view->cursor].sum.function;
    const char *lack = NULL;
    if (kind == JR_VIEW_LISTING && !flat)
        lack = "This file has no instructions to annotate; record with --mode=code";
    else if (kind == JR_VIEW_TREE && flat)
        lack = "--mode=code keeps no call stacks; Enter shows callers and callees";
    else if (kind == JR_VIEW_THREADS && flat)
        lack = "The threads of --mode=code are added up; start with --tid to see one";
    else if (of_function && !function)
        lack = "Choose a function first";
    if (lack)
        notify(browser, jr_format("%s", lack));
    else
        open_view(browser, kind, of_function ? function : 0);
}

static bool change_view(JrBrowser *browser, uint32_t key)
{
    static const struct {
        uint32_t key;
        JrViewKind kind;
        bool of_function;
    } keys[] = {{'f', JR_VIEW_FUNCTIONS, false},   {'c', JR_VIEW_NEIGHBOURS, true},
                {'t', JR_VIEW_TREE, false},        {'g', JR_VIEW_TREE, true},
                {'T', JR_VIEW_THREADS, false},     {'a', JR_VIEW_LISTING, true},
                {'i', JR_VIEW_DETAILS, true},      {'m', JR_VIEW_MESSAGES, false},
                {'?', JR_VIEW_HELP, false},        {'h', JR_VIEW_HELP, false},
                {JR_KEY_HELP, JR_VIEW_HELP, false}};
    for (size_t i = 0; i < JR_COUNT(keys); i++) {
        if (key == keys[i].key) {
            ask_for(browser, keys[i].kind, keys[i].of_function);
            return true;
        }
    }
    return false;
}

static void press_other(JrBrowser *browser, uint32_t key)
{
    JrView *view = shown(browser);
    bool enters = key == JR_KEY_ENTER || key == JR_KEY_RIGHT;
    if (enters && view->kind == JR_VIEW_THREADS) {
        list_functions(browser, view->rows[view->cursor].sum.node);
    } else if (enters && !jr_view_is_page(view)) {
        ask_for(browser, JR_VIEW_NEIGHBOURS, true);
    } else if (key == JR_KEY_ESCAPE || key == JR_KEY_LEFT || key == JR_KEY_ERASE) {
        go_back(browser);
    } else if (key == '/') {
        browser->is_typing = true;
        *browser->search = '\0';
        type(browser, JR_KEY_NONE);
    } else if (key == 'n' || key == 'N') {
        find(browser, 1, key == 'N');
    } else if (key == 's') {
        sort_by_next(browser);
    } else if (key == 'z' && view->kind == JR_VIEW_LISTING) {
        browser->lister.folds = !browser->lister.folds;
        fill(browser, view);
    } else {
        notify(browser, jr_format("That key does nothing here; ? lists the keys"));
    }
}

bool jr_browser_press(JrBrowser *browser, uint32_t key)
{
    if (key == JR_KEY_NONE)
        return true;
    notify(browser, NULL);
    JrView *view = shown(browser);
    if (browser->is_typing)
        type(browser, key);
    else if (key == 'q')
        return false;
    else if (view->kind == JR_VIEW_TREE && view->count && press_in_tree(view, key))
        return true;
    else if (!move(browser, key) && !change_view(browser, key))
        press_other(browser, key);
    return true;
}
