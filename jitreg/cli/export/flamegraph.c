/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A flame graph as one SVG file. It is a whole picture without its script, which adds zoom and
 * search. Each frame is a nested <svg>, which clips its own label. */
#include "jitreg/cli/export/flamegraph.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/base/bytes.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/labels.h"
#include "jitreg/cli/export/formats.h"
#include "jitreg/cli/export/viewer.h"
#include "jitreg/cli/reading/categories.h"
#include "jitreg/cli/reading/contexts.h"

extern const char jr_flamegraph_script[]; /* made from flamegraph.js */

enum {
    WIDTH = 1200,
    MARGIN = 10,
    ROW = 17,
    TOP = 52,
    BOTTOM = 56,
    LABEL_WIDTH_LEAST = 24,
    PARTS = 10 * WIDTH, /* a frame narrower than one of these is left out */
    ROWS_MAX = 1000,
};

typedef struct {
    const char *name; /* its class, and its entry in the legend */
    uint32_t flag;
    unsigned hue; /* names spread over HUES from here */
    unsigned saturation;
} Kind;

enum {
    HUES = 36
};

static const Kind kinds[] = {
    {"other", JR_FUNCTION_SYNTHETIC, 0, 0},
    {"logical", JR_FUNCTION_LOGICAL, 95, 50},
    {"JIT", JR_FUNCTION_JIT, 176, 65},
    {"native", 0, 12, 90},
};

/* By category, from 1. Those that rules add take turns at the hues that these leave free. */
static const struct {
    unsigned hue;
    unsigned saturation;
} category_colors[] = {{40, 95}, {140, 55}, {200, 85}, {170, 45}, {265, 70}, {350, 90},
                       {15, 60}, {70, 45},  {0, 0},    {305, 55}, {95, 70},  {230, 55}};

typedef struct {
    const JrReading *reading;
    JrTree tree;
    JrCategories *categories; /* NULL unless they give the colours */
    JrPlacing *placings;      /* by node */
    uint64_t whole;
    uint32_t rows;
    uint64_t left_out;
    bool used[JR_COUNT(kinds)];
    JrViewer viewer;
    JrLabels labels;
    bool is_wide;
    const JrFigures *before; /* by node, in a comparison; else NULL */
    double largest_change;
} Graph;

static const Kind *kind_of(const Graph *graph, const JrNode *node)
{
    const Kind *kind = kinds;
    while (kind->flag && !(kind->flag & graph->reading->functions.items[node->label].flags))
        kind++;
    return kind;
}

static Kind kind_of_category(const Graph *graph, unsigned category)
{
    size_t added = JR_COUNT(category_colors) - JR_CATEGORY_UNCOVERED;
    size_t i = category <= JR_CATEGORY_UNCOVERED
                   ? category - 1
                   : JR_CATEGORY_UNCOVERED + (category - JR_CATEGORY_UNCOVERED - 1) % added;
    return (Kind){jr_categories_name(graph->categories, category), 0, category_colors[i].hue,
                  category_colors[i].saturation};
}

/* Made-up frames, such as those of threads, get no category. */
static void place_in_categories(Graph *graph, const JrOptions *options)
{
    const JrFunctions *functions = &graph->reading->functions;
    graph->categories = jr_categories_new(&options->category_files, functions);
    graph->placings = jr_alloc(&jr_heap, graph->tree.count + 1, sizeof *graph->placings);
    for (size_t i = 1; i <= graph->tree.count; i++) {
        const JrNode *node = &graph->tree.nodes[i];
        if (node->parent || !options->group)
            graph->placings[i] =
                jr_categories_place(graph->categories, node->label, graph->placings[node->parent]);
    }
}

static void print_xml(const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"", *text))
            printf("&#%d;", *text);
        else
            putchar(*text);
    }
}

static double change_of_self(const Graph *graph, const JrNode *node)
{
    return (double)node->figures.self - (double)graph->before[node - graph->tree.nodes].self;
}

/* From -1, the deepest blue, through grey to 1, the deepest red. */
static void print_change_fill(double change)
{
    double strength = sqrt(fabs(change));
    printf("fill=\"hsl(%d,%.0f%%,%.0f%%)\"", change < 0 ? 215 : 0, fmin(90, 900 * strength),
           92 - 32 * strength);
}

static void print_change(const Graph *graph, const char *what, uint64_t old, uint64_t new)
{
    if (old != new)
        printf("; %s %c%s", what, new > old ? '+' : '-',
               jr_amount(new > old ? new - old : old - new, graph->reading->clock).text);
    if (old != new &&old)
        printf(" (%+.2f%%)", jr_percent(new, old) - 100);
}

static bool is_drawn(Graph *graph, const JrWalk *walk)
{
    uint64_t total = graph->tree.nodes[walk->node].figures.total;
    if (!total || total < graph->whole / PARTS)
        return false;
    jr_viewer_add_depth(&graph->viewer, walk->depth);
    return walk->depth <= ROWS_MAX;
}

static void measure(Graph *graph)
{
    graph->left_out = graph->tree.count;
    for (JrWalk walk = {0}; jr_tree_walk(&graph->tree, &walk);) {
        if (walk.leaving || (walk.leaving = !is_drawn(graph, &walk)))
            continue;
        graph->left_out--;
        const JrNode *node = &graph->tree.nodes[walk.node];
        if (graph->before)
            graph->largest_change = fmax(graph->largest_change, fabs(change_of_self(graph, node)));
        else
            graph->used[kind_of(graph, node) - kinds] = true;
        if (walk.depth > graph->rows)
            graph->rows = walk.depth;
    }
}

static void print_tip(const Graph *graph, const JrNode *node)
{
    const JrReading *reading = graph->reading;
    const JrFigures *figures = &node->figures;
    const char *object = jr_function_object(&reading->functions, node->label);
    fputs("<title>", stdout);
    print_xml(jr_function_name(&reading->functions, node->label));
    printf("\n%s (", jr_amount(figures->total, reading->clock).text);
    print_xml(jr_share(figures->total, graph->whole).text);
    printf("), self %s", jr_amount(figures->self, reading->clock).text);
    if (figures->calls)
        printf(", %s", jr_count_of(figures->calls, "call").text);
    fputs(*object ? ", in " : "", stdout);
    print_xml(basename(object));
    if (graph->before) {
        const JrFigures *before = &graph->before[node - graph->tree.nodes];
        print_change(graph, "total", before->total, figures->total);
        print_change(graph, "self", before->self, figures->self);
    }
    fputs("</title>", stdout);
}

static void print_frame(Graph *graph, const JrNode *node, uint32_t depth, uint64_t start)
{
    enum {
        MARKUP_SIZE = 250 /* roughly */
    };
    const char *name = jr_function_name(&graph->reading->functions, node->label);
    const Kind *kind = kind_of(graph, node);
    uint32_t hash = jr_trace_checksum(name, strlen(name));
    unsigned category = graph->placings ? graph->placings[node - graph->tree.nodes].category : 0;
    Kind of_category = category ? kind_of_category(graph, category) : *kind;
    kind = &of_category;
    hash -= category ? hash % HUES : 0; /* one hue, in several shades */
    double width = jr_percent(node->figures.total, graph->whole);
    const char *label =
        graph->is_wide
            ? name
            : jr_label(&graph->labels, graph->reading->functions.items[node->label].name + 1, name,
                       "", JR_LABEL_TELLING)
                  .text;
    printf("<svg class=\"%s\" x=\"%.3f%%\" y=\"%" PRIu32 "\" width=\"%.3f%%\" height=\"%d\" "
           "data-start=\"%" PRIu64 "\" data-total=\"%" PRIu64 "\"",
           kind->name, jr_percent(start, graph->whole), (graph->rows - depth) * ROW, width, ROW - 1,
           start, node->figures.total);
    if (strcmp(label, name) != 0) {
        fputs(" data-label=\"", stdout);
        print_xml(label);
        putchar('"');
    }
    putchar('>');
    print_tip(graph, node);
    fputs("<rect width=\"100%\" height=\"100%\" ", stdout);
    if (graph->before)
        print_change_fill(change_of_self(graph, node) / graph->largest_change);
    else
        printf("fill=\"hsl(%u,%u%%,%u%%)\"", kind->hue + hash % HUES, kind->saturation,
               64 + hash / HUES % 12);
    fputs("/>", stdout);
    if (width * WIDTH / 100 >= LABEL_WIDTH_LEAST) {
        fputs("<text x=\"3\" y=\"12\">", stdout);
        print_xml(label);
        fputs("</text>", stdout);
    }
    puts("</svg>");
    jr_viewer_add_bytes(&graph->viewer, MARKUP_SIZE + strlen(name));
}

static void print_frames(Graph *graph)
{
    uint64_t starts[ROWS_MAX + 3] = {0}; /* by depth: where the next frame goes */
    printf("<svg id=\"frames\" x=\"0.8%%\" y=\"%d\" width=\"98.4%%\">\n", TOP);
    if (graph->whole)
        print_frame(graph, graph->tree.nodes, 0, 0);
    for (JrWalk walk = {0}; jr_tree_walk(&graph->tree, &walk);) {
        if (walk.leaving)
            continue;
        const JrNode *node = &graph->tree.nodes[walk.node];
        uint64_t start = starts[walk.depth + 1] = starts[walk.depth];
        starts[walk.depth] += node->figures.total;
        walk.leaving = !is_drawn(graph, &walk);
        if (!walk.leaving)
            print_frame(graph, node, walk.depth, start);
    }
    puts("</svg>");
}

/* Under the footer, since the search field leaves no room in it. Gives the height. */
static uint32_t print_categories(const Graph *graph, uint32_t top, bool prints)
{
    enum {
        LETTER_WIDTH = 7,
    };
    bool used[JR_CATEGORY_LAST + 1] = {false};
    for (size_t i = 1; graph->placings && i <= graph->tree.count; i++)
        used[graph->placings[i].category] = true;
    uint32_t rows = 0;
    for (unsigned category = 1, x = WIDTH; category <= JR_CATEGORY_LAST; category++) {
        if (!used[category])
            continue;
        Kind kind = kind_of_category(graph, category);
        unsigned width = 2 * ROW + LETTER_WIDTH * (unsigned)strlen(kind.name);
        rows += x + width > WIDTH;
        x = x + width > WIDTH ? MARGIN : x;
        uint32_t y = top + (rows - 1) * ROW;
        if (prints)
            printf("<rect x=\"%u\" y=\"%" PRIu32 "\" width=\"12\" height=\"12\" "
                   "fill=\"hsl(%u,%u%%,70%%)\"/><text x=\"%u\" y=\"%" PRIu32 "\">%s</text>\n",
                   x, y, kind.hue, kind.saturation, x + 16, y + 10, kind.name);
        x += width;
    }
    return rows * ROW;
}

static void print_changes(const Graph *graph)
{
    uint64_t gone = 0;
    for (size_t i = 1; i <= graph->tree.count; i++)
        gone += graph->tree.nodes[i].figures.total ? 0 : graph->before[i].self;
    print_change(graph, "change", graph->before[0].total, graph->whole);
    if (gone)
        printf("; %s of the old run lay in frames that are gone",
               jr_amount(gone, graph->reading->clock).text);
}

static void print_heading(const Graph *graph, uint32_t height)
{
    const JrReading *reading = graph->reading;
    printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%" PRIu32 "\" "
           "viewBox=\"0 0 %d %" PRIu32 "\" font-family=\"sans-serif\" font-size=\"12\">\n"
           "<style>#frames rect:not(:last-child) { stroke: white }</style>\n" /* if labelled */
           "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
           "<text x=\"%d\" y=\"22\" font-size=\"16\" font-weight=\"bold\">",
           WIDTH, height, WIDTH, height, MARGIN);
    print_xml(reading->command);
    printf("</text>\n<text x=\"%d\" y=\"40\" fill=\"#555\">%s%s", MARGIN,
           jr_amount(graph->whole, reading->clock).text, reading->sampled ? " sampled" : "");
    if (graph->before)
        print_changes(graph);
    else if (reading->several)
        printf(" in %s", jr_count_of(reading->count, "trace").text);
    if (graph->left_out)
        printf("; %s too narrow or too deep to draw", jr_count_of(graph->left_out, "frame").text);
    printf("%s</text>\n", reading->complete ? "" : "; the recording is incomplete");
}

static void print_footer(const Graph *graph, uint32_t height)
{
    enum {
        ENTRY_WIDTH = 70
    };
    printf("<svg id=\"footer\" y=\"%" PRIu32 "\" height=\"%d\">\n", height - BOTTOM, BOTTOM);
    int x = MARGIN;
    for (size_t i = JR_COUNT(kinds); i--;) {
        if (!graph->used[i] || graph->categories)
            continue;
        printf("<rect x=\"%d\" y=\"32\" width=\"12\" height=\"12\" fill=\"hsl(%u,%u%%,70%%)\"/>"
               "<text x=\"%d\" y=\"42\">%s</text>\n",
               x, kinds[i].hue + HUES / 2, kinds[i].saturation, x + 16, kinds[i].name);
        x += ENTRY_WIDTH;
    }
    for (int sign = 1; graph->before && sign >= -1; sign -= 2, x += 3 * ENTRY_WIDTH / 2) {
        printf("<rect x=\"%d\" y=\"32\" width=\"12\" height=\"12\" ", x);
        print_change_fill(sign);
        printf("/><text x=\"%d\" y=\"42\">self %s</text>\n", x + 16, sign > 0 ? "grew" : "fell");
    }
    printf("</svg>\n<script><![CDATA[\n%s]]></script>\n</svg>\n", jr_flamegraph_script);
}

static void draw(JrReading *reading, const JrOptions *options, JrTree tree, const JrFigures *before)
{
    Graph graph = {.reading = reading, .tree = tree, .before = before};
    graph.viewer =
        (JrViewer){.name = "a flame graph", .size_max = 32 * JR_MIB, .depth_max = ROWS_MAX};
    graph.is_wide = options->wide;
    graph.whole = graph.tree.nodes[0].figures.total;
    graph.tree.nodes[0].label = jr_functions_add_marker(&reading->functions, "all", NULL);
    jr_contexts_sort(&graph.tree, &reading->functions, true);
    /* So that mere noise stays pale, the deepest colour takes a thousandth of the whole. */
    graph.largest_change = (double)graph.whole / 1000;
    measure(&graph);
    uint32_t height = TOP + (graph.rows + 1) * ROW + BOTTOM;
    if (options->color_by && strcmp(options->color_by, "category") == 0)
        place_in_categories(&graph, options);
    print_heading(&graph, height + print_categories(&graph, height, false));
    print_categories(&graph, height, true);
    print_frames(&graph);
    print_footer(&graph, height);
    if (graph.categories)
        jr_categories_free(graph.categories);
    free(graph.placings);
    jr_labels_free(&graph.labels);
    jr_tree_free(&graph.tree);
}

void jr_export_flamegraph(JrReading *reading, const JrOptions *options)
{
    draw(reading, options, jr_contexts_read(reading, options), NULL);
}

void jr_draw_flamegraph_of_changes(JrReading *reading, const JrOptions *options, JrTree tree,
                                   const JrFigures *before)
{
    draw(reading, options, tree, before);
}
