/* tared: starts the store, the API and the queue, and stops them in turn. */
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "backup.h"
#include "descriptors.h"
#include "notifier.h"
#include "options.h"
#include "upkeep.h"

#define EXIT_WRONG_CALL 2

static const int stop_signals[] = {SIGTERM, SIGINT, SIGHUP};

struct service {
    uv_loop_t loop;
    uv_signal_t signals[TARE_COUNT(stop_signals)];
    struct tare_reaper reaper;
    struct tare_store *store;
    struct tare_api *api;
    struct tare_queue *queue;
    struct tare_notifier notifier;
    struct tare_upkeep upkeep;
    bool stopping;
};

static void on_progress(void *context, const struct tare_run *run,
                        const struct tare_progress *progress)
{
    struct service *service = context;
    if (!service->stopping)
        tare_api_report_progress(service->api, run, progress);
}

static void on_reaper_closed(uv_handle_t *handle)
{
    struct service *service = handle->data;
    if (service->upkeep.store)
        tare_upkeep_stop(&service->upkeep);
    if (service->store)
        tare_store_close(service->store);
}

static void stop_reaper(void *context)
{
    struct service *service = context;
    tare_reaper_close(&service->reaper, on_reaper_closed, service);
}

static void stop_notifier(void *context)
{
    struct service *service = context;
    if (service->notifier.command)
        tare_notifier_stop(&service->notifier, stop_reaper, service);
    else
        stop_reaper(service);
}

static void stop_queue(void *context)
{
    struct service *service = context;
    if (service->queue)
        tare_queue_stop(service->queue, stop_notifier, service);
    else
        stop_notifier(service);
}

static void stop(struct service *service)
{
    service->stopping = true;
    tare_upkeep_forget_api(&service->upkeep);
    if (service->api)
        tare_api_stop(service->api, stop_queue, service);
    else
        stop_queue(service);
}

static void on_signal(uv_signal_t *handle, int number)
{
    struct service *service = handle->data;
    if (service->stopping)
        return;
    tare_log(TARE_LOG_INFO, "stopping: %s", strsignal(number));
    sd_notify(0, "STOPPING=1");
    stop(service);
}

/* They stay in force to the end, so that a second signal cannot cut the stop short. */
static void watch_signals(struct service *service)
{
    for (size_t i = 0; i < TARE_COUNT(stop_signals); i++) {
        uv_signal_t *handle = &service->signals[i];
        struct sigaction before;
        uv_signal_init(&service->loop, handle);
        handle->data = service;
        sigaction(stop_signals[i], NULL, &before);
        if (stop_signals[i] != SIGHUP || before.sa_handler != SIG_IGN) /* As under nohup. */
            uv_signal_start(handle, on_signal, stop_signals[i]);
        uv_unref((uv_handle_t *)handle);
    }
}

static enum tare_status start(struct service *service, const struct tare_options *options,
                              struct tare_error *err)
{
    uv_loop_t *loop = &service->loop;
    tare_reaper_start(&service->reaper, loop);
    if (tare_store_open(loop, options->folder, &service->store, err) ||
        tare_api_start(loop, service->store, &options->api, &service->api, err))
        return err->status;
    tare_backup_sweep(options->folder);
    if (options->on_event)
        tare_notifier_start(&service->notifier, &service->reaper, service->store, options->on_event,
                            options->event_timeout_s);
    service->queue = tare_queue_start(&service->reaper, service->store, on_progress, service);
    if (!service->queue)
        return tare_fail_memory(err);
    tare_api_set_queue(service->api, service->queue);
    tare_upkeep_start(&service->upkeep, loop, service->store, options->keep_samples_days);
    if (options->api.idle_exit_s)
        tare_upkeep_exit_when_idle(&service->upkeep, service->api, options->api.idle_exit_s);
    tare_log(TARE_LOG_INFO, "tared " TARE_VERSION " is ready");
    sd_notify(0, "READY=1");
    return TARE_OK;
}

static enum tare_status serve(const struct tare_options *options, struct tare_error *err)
{
    /* Enough for every import that the API admits, with some left for opening ports. */
    setenv("UV_THREADPOOL_SIZE", "24", 0);
    /* Else glibc gives each thread an arena, and each keeps the most that it has used. */
    mallopt(M_ARENA_MAX, 2);
    tare_descriptors_raise_limit(options->api.max_connections);
    struct service service = {0};
    const int code = uv_loop_init(&service.loop);
    if (code != 0)
        return tare_fail_errno(err, -code, "cannot start the event loop");
    watch_signals(&service);
    const enum tare_status status = start(&service, options, err);
    if (status != TARE_OK)
        stop(&service);
    uv_run(&service.loop, UV_RUN_DEFAULT);

    for (size_t i = 0; i < TARE_COUNT(stop_signals); i++)
        uv_close((uv_handle_t *)&service.signals[i], NULL);
    uv_run(&service.loop, UV_RUN_DEFAULT);
    if (uv_loop_close(&service.loop) != 0)
        return tare_fail(err, TARE_ERR_SYSTEM, "a handle was left open");
    return status;
}

static enum tare_status make_folder(char *path, struct tare_error *err)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0750); /* A real failure shows again below, with its cause. */
        *slash = '/';
    }
    if (mkdir(path, 0750) != 0 && errno != EEXIST)
        return tare_fail_errno(err, errno, "cannot make the state folder %s", path);
    return TARE_OK;
}

/* The variable is inherited, so it counts only if it names our own standard error. */
static bool logs_to_journal(void)
{
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat file;
    char own[48];
    if (!stream || fstat(STDERR_FILENO, &file) != 0)
        return false;
    snprintf(own, sizeof own, "%ju:%ju", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino);
    return strcmp(stream, own) == 0;
}

int main(int argc, char **argv)
{
    static struct tare_options options;
    struct tare_error err;
    if (tare_options_read(argc, argv, &options, &err) != TARE_OK) {
        fprintf(stderr, "tared: %s\nSee tared --help.\n", err.text);
        return EXIT_WRONG_CALL;
    }
    if (options.help || options.version)
        return fputs(options.help ? tare_usage : "tared " TARE_VERSION "\n", stdout) < 0;

    tare_log_setup(options.log_level, logs_to_journal());
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* A limit on file size is then one more kind of full disk. */
    if (tare_socket_address(options.folder, &options.api.socket, &err) ||
        make_folder(options.folder, &err) ||
        (options.restore ? tare_backup_restore(options.folder, options.restore, &err)
                         : serve(&options, &err))) {
        tare_log(TARE_LOG_ERROR, "%s", err.text);
        return EXIT_FAILURE;
    }
    if (options.restore)
        tare_log(TARE_LOG_INFO, "restored %s into %s", options.restore, options.folder);
    return EXIT_SUCCESS;
}
