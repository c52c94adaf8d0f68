/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A flame graph as one SVG file. It is a whole picture without its script, which adds zoom and
 * search. Each frame is a nested <svg>, which clips its own label. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/base/bytes.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/labels.h"
#include "jitreg/cli/export/formats.h"
#include "jitreg/cli/export/viewer.h"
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

typedef struct {
    const JrReading *reading;
    JrTree tree;
    uint64_t whole;
    uint32_t rows;
    uint64_t left_out;
    bool used[JR_COUNT(kinds)];
    JrViewer viewer;
    JrLabels labels;
    bool is_wide;
} Graph;

static const Kind *kind_of(const Graph *graph, const JrNode *node)
{
    const Kind *kind = kinds;
    while (kind->flag && !(kind->flag & graph->reading->functions.items[node->label].flags))
        kind++;
    return kind;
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
        graph->used[kind_of(graph, &graph->tree.nodes[walk.node]) - kinds] = true;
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
    printf("<rect width=\"100%%\" height=\"100%%\" fill=\"hsl(%u,%u%%,%u%%)\"/>",
           kind->hue + hash % HUES, kind->saturation, 64 + hash / HUES % 12);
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
    JrNode all = graph->tree.nodes[0];
    uint64_t starts[ROWS_MAX + 3] = {0}; /* by depth: where the next frame goes */
    printf("<svg id=\"frames\" x=\"0.8%%\" y=\"%d\" width=\"98.4%%\">\n", TOP);
    if (graph->whole)
        print_frame(graph, &all, 0, 0);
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
    if (reading->several)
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
        if (!graph->used[i])
            continue;
        printf("<rect x=\"%d\" y=\"32\" width=\"12\" height=\"12\" fill=\"hsl(%u,%u%%,70%%)\"/>"
               "<text x=\"%d\" y=\"42\">%s</text>\n",
               x, kinds[i].hue + HUES / 2, kinds[i].saturation, x + 16, kinds[i].name);
        x += ENTRY_WIDTH;
    }
    printf("</svg>\n<script><![CDATA[\n%s]]></script>\n</svg>\n", jr_flamegraph_script);
}

void jr_export_flamegraph(JrReading *reading, const JrOptions *options)
{
    Graph graph = {.reading = reading, .tree = jr_contexts_read(reading, options)};
    graph.viewer =
        (JrViewer){.name = "a flame graph", .size_max = 32 * JR_MIB, .depth_max = ROWS_MAX};
    graph.is_wide = options->wide;
    graph.whole = graph.tree.nodes[0].figures.total;
    graph.tree.nodes[0].label = jr_functions_add_marker(&reading->functions, "all", NULL);
    jr_contexts_sort(&graph.tree, &reading->functions, true);
    measure(&graph);
    uint32_t height = TOP + (graph.rows + 1) * ROW + BOTTOM;
    print_heading(&graph, height);
    print_frames(&graph);
    print_footer(&graph, height);
    jr_labels_free(&graph.labels);
    jr_tree_free(&graph.tree);
}
