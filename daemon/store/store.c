#include "store.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "changes.h"
#include "database.h"
#include "fault.h"

struct task_list {
    struct tare_task *first, *last;
};

/* A thread with a connection of its own. */
struct lane {
    struct tare_store *store;
    bool writes, started;
    uv_thread_t thread;
    uv_cond_t wanted;
    struct task_list waiting;
    struct tare_db db;
};

struct tare_store {
    int lock;
    struct lane writer, reader;
    uv_mutex_t mutex; /* Guards the lists and `stopping`. */
    struct task_list finished;
    bool stopping;
    atomic_uint untold; /* Writes to profiles, from before their commit until they are told. */

    /* The loop's own. */
    uv_async_t wake;
    size_t unfinished;
    bool closing;
    void (*on_change)(void *context, const struct tare_change *change);
    void *watcher;
};

static void push(struct task_list *list, struct tare_task *task)
{
    task->next = NULL;
    *(list->first ? &list->last->next : &list->first) = task;
    list->last = task;
}

static void perform(struct lane *lane, struct tare_task *task)
{
    struct tare_db *db = &lane->db;
    task->error = (struct tare_error){0};
    tare_sql_begin(db, lane->writes);
    enum tare_status status = tare_sql_status(db, &task->error);
    if (status == TARE_OK)
        status = task->work(db, task->context, &task->error);
    task->changes = tare_changes_take(db);
    if (tare_changes_touch_profiles(task->changes))
        lane->store->untold++;
    task->error.status = tare_sql_end(db, status, &task->error);
    if (lane->writes && tare_error_is_full_disk(&task->error))
        tare_database_rewind_log(db);
}

static void serve(void *context)
{
    struct lane *lane = context;
    struct tare_store *store = lane->store;
    uv_mutex_lock(&store->mutex);
    while (!store->stopping) {
        struct tare_task *task = lane->waiting.first;
        if (!task) {
            uv_cond_wait(&lane->wanted, &store->mutex);
            continue;
        }
        lane->waiting.first = task->next;
        uv_mutex_unlock(&store->mutex);
        perform(lane, task);
        uv_mutex_lock(&store->mutex);
        push(&store->finished, task);
        uv_async_send(&store->wake);
    }
    uv_mutex_unlock(&store->mutex);
}

static void release(struct tare_store *store)
{
    uv_mutex_lock(&store->mutex);
    store->stopping = true;
    uv_mutex_unlock(&store->mutex);
    /* The writer goes last, so that it folds the log into the database. */
    struct lane *lanes[] = {&store->reader, &store->writer};
    for (size_t i = 0; i < TARE_COUNT(lanes); i++) {
        if (lanes[i]->started) {
            uv_cond_signal(&lanes[i]->wanted);
            uv_thread_join(&lanes[i]->thread);
            uv_cond_destroy(&lanes[i]->wanted);
        }
        tare_sql_close(&lanes[i]->db);
    }
    uv_mutex_destroy(&store->mutex);
    if (store->lock >= 0)
        close(store->lock);
    free(store);
}

static void on_closed(uv_handle_t *handle)
{
    release(handle->data);
}

static void close_if_idle(struct tare_store *store)
{
    if (store->closing && !store->unfinished && !uv_is_closing((uv_handle_t *)&store->wake))
        uv_close((uv_handle_t *)&store->wake, on_closed);
}

static void deliver(struct tare_store *store, struct tare_task *task)
{
    const struct tare_error error = task->error; /* `done` may free the task, or reuse it. */
    for (const struct tare_change *change = task->changes; change; change = change->next) {
        if (error.status == TARE_OK && store->on_change)
            store->on_change(store->watcher, change);
    }
    if (tare_changes_touch_profiles(task->changes))
        store->untold--;
    tare_changes_free(task->changes);
    task->done(task->context, error.status == TARE_OK ? NULL : &error);
    store->unfinished--;
}

static void on_wake(uv_async_t *wake)
{
    struct tare_store *store = wake->data;
    uv_mutex_lock(&store->mutex);
    struct tare_task *task = store->finished.first;
    store->finished.first = NULL;
    uv_mutex_unlock(&store->mutex);
    while (task) {
        struct tare_task *next = task->next;
        deliver(store, task);
        task = next;
    }
    close_if_idle(store);
}

static int start_lane(struct tare_store *store, struct lane *lane, bool writes)
{
    lane->store = store;
    lane->writes = writes;
    int code = uv_cond_init(&lane->wanted);
    if (code == 0 && (code = uv_thread_create(&lane->thread, serve, lane)) != 0)
        uv_cond_destroy(&lane->wanted);
    lane->started = code == 0;
    return code;
}

static enum tare_status start(struct tare_store *store, uv_loop_t *loop, const char *folder,
                              struct tare_error *err)
{
    char path[PATH_MAX];
    if (tare_folder_lock(folder, &store->lock, err) || tare_database_path(folder, path, err) ||
        tare_database_check_writable(folder, path, err))
        return err->status;
    mknod(path, S_IFREG | 0640, 0); /* If it is new. SQLite would let everyone read the hooks. */
    if (tare_database_open_writer(&store->writer.db, path, err) ||
        tare_database_open_reader(&store->reader.db, path, err))
        return err->status;
    int code = start_lane(store, &store->writer, true);
    if (code == 0)
        code = start_lane(store, &store->reader, false);
    if (code == 0)
        code = uv_async_init(loop, &store->wake, on_wake);
    store->wake.data = store;
    return code ? tare_fail_errno(err, -code, "cannot start the store") : TARE_OK;
}

enum tare_status tare_store_open(uv_loop_t *loop, const char *folder, struct tare_store **store,
                                 struct tare_error *err)
{
    struct tare_store *opened = calloc(1, sizeof *opened);
    if (!opened || uv_mutex_init(&opened->mutex) != 0) {
        free(opened);
        return tare_fail_memory(err);
    }
    const enum tare_status status = start(opened, loop, folder, err);
    if (status == TARE_OK)
        *store = opened;
    else
        release(opened);
    return status;
}

void tare_store_close(struct tare_store *store)
{
    store->closing = true;
    close_if_idle(store);
}

static void submit(struct lane *lane, struct tare_task *task)
{
    lane->store->unfinished++;
    uv_mutex_lock(&lane->store->mutex);
    push(&lane->waiting, task);
    uv_mutex_unlock(&lane->store->mutex);
    uv_cond_signal(&lane->wanted);
}

void tare_store_write(struct tare_store *store, struct tare_task *task)
{
    submit(&store->writer, task);
}

void tare_store_read(struct tare_store *store, struct tare_task *task)
{
    submit(&store->reader, task);
}

void tare_store_watch(struct tare_store *store,
                      void (*on_change)(void *context, const struct tare_change *change),
                      void *context)
{
    store->on_change = on_change;
    store->watcher = context;
}

bool tare_store_settled(const struct tare_store *store)
{
    return store->untold == 0;
}
