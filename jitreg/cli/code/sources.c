/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The lines of source files. Paths come from the recording, so they may name anything. */
#include "jitreg/cli/code/sources.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "jitreg/base/strings.h"
#include "jitreg/base/text.h"
#include "jitreg/cli/console/heap.h"

enum {
    FILE_MAX = 64 << 20,
    LINE_MAX_SHOWN = 1000,
};

typedef struct {
    char *text;       /* NULL if the file was not found */
    uint32_t *starts; /* of each line, and of what would follow the last */
    size_t count;     /* of lines */
    size_t capacity;
} File;

struct JrSources {
    JrWords maps;
    JrStrings paths;
    File *files; /* by a path's id */
    size_t capacity;
    char line[4 * LINE_MAX_SHOWN + 1];
};

JrSources *jr_sources_new(JrWords maps)
{
    JrSources *sources = jr_alloc(&jr_heap, 1, sizeof *sources);
    sources->maps = maps;
    return sources;
}

void jr_sources_free(JrSources *sources)
{
    for (size_t i = 0; i < sources->capacity; i++) {
        free(sources->files[i].text);
        free(sources->files[i].starts);
    }
    free(sources->files);
    jr_strings_free(&sources->paths, &jr_heap);
    free(sources);
}

/* A line ends with LF, CRLF or CR. */
static void find_lines(File *file, size_t size)
{
    const char *text = file->text;
    JR_COVER(file->starts, file->capacity, 0);
    file->starts[0] = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (size_t i = 0; i < size; i++) {
        if (text[i] != '\n' && (text[i] != '\r' || text[i + 1] == '\n') && i + 1 < size)
            continue;
        JR_COVER(file->starts, file->capacity, file->count + 1);
        file->starts[++file->count] = (uint32_t)i + 1;
    }
}

/* Merely opening a device or a pipe can act on it, so stat comes first. */
static bool load(File *file, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > FILE_MAX)
        return false;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    file->text = jr_alloc(&jr_heap, (size_t)status.st_size + 1, 1);
    ssize_t size = read(descriptor, file->text, (size_t)status.st_size);
    close(descriptor);
    find_lines(file, size < 0 ? 0 : (size_t)size);
    return true;
}

static bool load_under(File *file, const char *directory, const char *rest)
{
    rest += strspn(rest, "/");
    char *path = jr_format("%s%s%s", directory, *directory && *rest ? "/" : "", rest);
    bool found = load(file, path);
    free(path);
    return found;
}

/* The longest end of the path wins. */
static bool search(File *file, const char *directory, const char *path)
{
    for (const char *rest = path; rest; rest = strchr(rest + 1, '/'))
        if (*rest && load_under(file, directory, rest))
            return true;
    return false;
}

static bool load_mapped(File *file, const char *map, const char *path)
{
    const char *equals = strchr(map, '=');
    if (!equals)
        return search(file, map, path);
    size_t size = (size_t)(equals - map);
    if (strncmp(path, map, size) != 0)
        return false;
    bool is_whole = !size || map[size - 1] == '/' || path[size] == '/' || !path[size];
    return is_whole && load_under(file, equals + 1, path + size);
}

static const File *find(JrSources *sources, const char *path)
{
    size_t known = sources->paths.count;
    uint32_t id = jr_strings_add(&sources->paths, &jr_heap, path, strlen(path));
    JR_COVER(sources->files, sources->capacity, id);
    File *file = &sources->files[id];
    if (id <= known || !*path)
        return file;
    if (strncmp(path, "file:///", strlen("file:///")) == 0)
        path += strlen("file://");
    for (size_t i = 0; i < sources->maps.count; i++)
        if (load_mapped(file, sources->maps.items[i], path))
            return file;
    load(file, path);
    return file;
}

bool jr_sources_have(JrSources *sources, const char *path)
{
    return find(sources, path)->text != NULL;
}

const char *jr_sources_line(JrSources *sources, const char *path, uint64_t line)
{
    const File *file = find(sources, path);
    if (!line || line > file->count)
        return NULL;
    char *start = file->text + file->starts[line - 1];
    char *end = file->text + file->starts[line];
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (start < end && end[-1] && strchr(" \t\r\n", end[-1]))
        end--;
    size_t size = jr_text_cut(start, (size_t)(end - start), LINE_MAX_SHOWN);
    for (size_t i = 0; i < size; i++)
        if (start[i] == '\t')
            start[i] = ' ';
    jr_text_escape(sources->line, start, size);
    return sources->line;
}
