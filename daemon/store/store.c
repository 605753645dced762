#include "store.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "database.h"
#include "evidence.h"
#include "sql.h"

STAILQ_HEAD(task_list, tare_task);

/* A thread with a connection of its own. */
struct worker {
    struct tare_store *store;
    bool writes, started;
    uv_thread_t thread;
    uv_cond_t has_work;
    struct task_list waiting;
    struct tare_db db;
};

struct tare_store {
    int lock;
    struct worker writer, reader;
    tare_recorder *recorder;
    uv_mutex_t mutex; /* Guards the lists and `stopping`. */
    struct task_list finished;
    bool stopping;
    atomic_uint unreported; /* Writes to profiles that the watcher has not heard of yet. */

    /* The loop's own. */
    uv_async_t wake;
    size_t unfinished;
    bool closing;
    LIST_HEAD(, tare_watcher) watchers;
};

static void perform(struct worker *worker, struct tare_task *task)
{
    struct tare_db *db = &worker->db;
    task->error = (struct tare_error){0};
    tare_sql_begin(db, worker->writes);
    enum tare_status status = tare_sql_status(db, &task->error);
    if (status == TARE_OK)
        status = task->work(db, task->context, &task->error);
    task->changes = tare_changes_take(db);
    for (const struct tare_change *change = task->changes;
         change && status == TARE_OK && worker->store->recorder; change = change->next)
        worker->store->recorder(db, change);
    if (tare_changes_touch_profiles(task->changes))
        worker->store->unreported++;
    task->error.status = tare_sql_end(db, status, &task->error);
    /* Checkpoints the write-ahead log, so that the next write reuses its space on a full disk. */
    if (worker->writes && task->error.status == TARE_ERR_DISK_FULL)
        sqlite3_wal_checkpoint_v2(db->handle, NULL, SQLITE_CHECKPOINT_RESTART, NULL, NULL);
}

static void serve(void *context)
{
    struct worker *worker = context;
    struct tare_store *store = worker->store;
    uv_mutex_lock(&store->mutex);
    while (!store->stopping) {
        struct tare_task *task = STAILQ_FIRST(&worker->waiting);
        if (!task) {
            uv_cond_wait(&worker->has_work, &store->mutex);
            continue;
        }
        STAILQ_REMOVE_HEAD(&worker->waiting, link);
        uv_mutex_unlock(&store->mutex);
        perform(worker, task);
        uv_mutex_lock(&store->mutex);
        STAILQ_INSERT_TAIL(&store->finished, task, link);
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
    struct worker *workers[] = {&store->reader, &store->writer};
    for (size_t i = 0; i < TARE_COUNT(workers); i++) {
        if (workers[i]->started) {
            uv_cond_signal(&workers[i]->has_work);
            uv_thread_join(&workers[i]->thread);
            uv_cond_destroy(&workers[i]->has_work);
        }
        tare_sql_close(&workers[i]->db);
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
        for (const struct tare_watcher *watcher = LIST_FIRST(&store->watchers);
             watcher && error.status == TARE_OK; watcher = LIST_NEXT(watcher, link))
            watcher->on_change(watcher->context, change);
    }
    if (tare_changes_touch_profiles(task->changes))
        store->unreported--;
    tare_changes_free(task->changes);
    task->done(task->context, error.status == TARE_OK ? NULL : &error);
    store->unfinished--;
}

static void on_wake(uv_async_t *wake)
{
    struct tare_store *store = wake->data;
    uv_mutex_lock(&store->mutex);
    struct tare_task *task = STAILQ_FIRST(&store->finished);
    STAILQ_INIT(&store->finished);
    uv_mutex_unlock(&store->mutex);
    while (task) {
        struct tare_task *next = STAILQ_NEXT(task, link);
        deliver(store, task);
        task = next;
    }
    close_if_idle(store);
}

static int start_worker(struct tare_store *store, struct worker *worker, bool writes)
{
    worker->store = store;
    worker->writes = writes;
    STAILQ_INIT(&worker->waiting);
    int code = uv_cond_init(&worker->has_work);
    if (code == 0 && (code = uv_thread_create(&worker->thread, serve, worker)) != 0)
        uv_cond_destroy(&worker->has_work);
    worker->started = code == 0;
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
        tare_evidence_refresh(&store->writer.db, err) ||
        tare_database_open_reader(&store->reader.db, path, err))
        return err->status;
    STAILQ_INIT(&store->finished);
    int code = start_worker(store, &store->writer, true);
    if (code == 0)
        code = start_worker(store, &store->reader, false);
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

static void submit(struct worker *worker, struct tare_task *task)
{
    worker->store->unfinished++;
    uv_mutex_lock(&worker->store->mutex);
    STAILQ_INSERT_TAIL(&worker->waiting, task, link);
    uv_mutex_unlock(&worker->store->mutex);
    uv_cond_signal(&worker->has_work);
}

void tare_store_write(struct tare_store *store, struct tare_task *task)
{
    submit(&store->writer, task);
}

void tare_store_read(struct tare_store *store, struct tare_task *task)
{
    submit(&store->reader, task);
}

enum tare_status tare_store_read_now(struct tare_store *store, struct tare_task task,
                                     struct tare_error *err)
{
    perform(&store->reader, &task);
    *err = task.error;
    return err->status;
}

void tare_store_record(struct tare_store *store, tare_recorder *recorder)
{
    store->recorder = recorder;
}

void tare_store_watch(struct tare_store *store, struct tare_watcher *watcher)
{
    LIST_INSERT_HEAD(&store->watchers, watcher, link);
}

void tare_store_unwatch(struct tare_watcher *watcher)
{
    LIST_REMOVE(watcher, link);
}

bool tare_store_settled(const struct tare_store *store)
{
    return store->unreported == 0;
}
