#include "io/control/socket.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define SERVICE_FOLDER "/run/vplant/"
#define SERVICE_SOCKET "control.sock"

enum { BACKLOG = 64, LONGEST_NAME = 40, CONNECT_PATIENCE_S = 2 };

static bool make_address(const char *path, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    errno = *path ? ENAMETOOLONG : ENOENT;
    return *path && memccpy(address->sun_path, path, '\0', sizeof address->sun_path);
}

static int close_keeping_errno(int fd)
{
    const int error = errno;
    close(fd);
    errno = error;
    return -1;
}

int control_socket_connect(const char *path)
{
    struct sockaddr_un address;
    const int fd = make_address(path, &address) ? socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0) : -1;
    if (fd < 0)
        return -1;
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){CONNECT_PATIENCE_S, 0}, sizeof(struct timeval));
    return connect(fd, (struct sockaddr *)&address, sizeof address) == 0 ? fd : close_keeping_errno(fd);
}

static void remove_if_stale(const char *path)
{
    struct stat file;
    if (lstat(path, &file) != 0 || !S_ISSOCK(file.st_mode))
        return;
    const int fd = control_socket_connect(path);
    if (fd >= 0)
        close(fd);
    else if (errno == ECONNREFUSED)
        unlink(path);
}

static int listen_at(const char *path, mode_t mode)
{
    remove_if_stale(path);
    struct sockaddr_un address;
    const int fd =
        make_address(path, &address) ? socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0) : -1;
    if (fd < 0)
        return -1;
    /* Nobody can connect before listen, so the mode is in force from the first. */
    if (bind(fd, (struct sockaddr *)&address, sizeof address) != 0 || chmod(path, mode) != 0 ||
        listen(fd, BACKLOG) != 0)
        return close_keeping_errno(fd);
    return fd;
}

bool control_socket_listen(struct load *load, const char *path, bool for_group, struct control_socket *socket)
{
    *socket = (struct control_socket){listen_at(path, for_group ? 0660 : 0600), path};
    if (socket->fd >= 0)
        return true;
    const int error = errno;
    struct stat file;
    if (error == EADDRINUSE && lstat(path, &file) == 0 && S_ISSOCK(file.st_mode))
        return problem_set(
            &load->problem,
            "%s: another plant is running on this socket; stop it, or name another with --socket", path);
    return problem_set(&load->problem,
                       "%s: can't make the control socket: %s; name another place with --socket", path,
                       error == EADDRINUSE ? "a file of that name exists" : strerror(error));
}

static bool is_own_folder(const char *path)
{
    struct stat folder;
    return lstat(path, &folder) == 0 && S_ISDIR(folder.st_mode) && folder.st_uid == geteuid() &&
           (folder.st_mode & 077) == 0;
}

static const char *user_folder(struct load *load)
{
    /* After su or sudo the variable may still name another user's folder. */
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    return runtime && is_own_folder(runtime) ? arena_printf(&load->arena, "%s/vplant", runtime)
                                             : arena_printf(&load->arena, "/tmp/vplant-%u", geteuid());
}

bool control_socket_listen_usual(struct load *load, const char *name, bool service,
                                 struct control_socket *socket)
{
    const char *runtime = getenv("RUNTIME_DIRECTORY");
    if (service && runtime)
        return control_socket_listen(load, arena_printf(&load->arena, "%s/" SERVICE_SOCKET, runtime), true,
                                     socket);

    const char *folder = user_folder(load);
    mkdir(folder, 0700);
    if (!is_own_folder(folder))
        return problem_set(
            &load->problem,
            "%s: not a folder that only this user can open; remove it, or name a place for the "
            "control socket with --socket",
            folder);
    const char *stem = arena_printf(&load->arena, "%s/%.*s", folder, LONGEST_NAME, name);
    socket->path = arena_printf(&load->arena, "%s.sock", stem);
    socket->fd = listen_at(socket->path, 0600);
    return socket->fd >= 0 ||
           control_socket_listen(load, arena_printf(&load->arena, "%s-%d.sock", stem, getpid()), false,
                                 socket);
}

void control_socket_close(struct control_socket *socket)
{
    if (socket->fd < 0)
        return;
    unlink(socket->path);
    close(socket->fd);
    socket->fd = -1;
}

const char **control_socket_list(struct load *load)
{
    const char **paths = nullptr;
    size_t count = 0;
    /* By folder, so that a service whose folder this user may not open is still found, and explained. */
    glob_t found = {};
    glob(SERVICE_FOLDER "*", 0, nullptr, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        *ARENA_APPEND(&load->arena, paths, count) =
            arena_printf(&load->arena, "%s/" SERVICE_SOCKET, found.gl_pathv[i]);
    globfree(&found);

    found = (glob_t){};
    const char *folder = user_folder(load);
    if (is_own_folder(folder))
        glob(arena_printf(&load->arena, "%s/*.sock", folder), 0, nullptr, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        *ARENA_APPEND(&load->arena, paths, count) = arena_printf(&load->arena, "%s", found.gl_pathv[i]);
    globfree(&found);
    *ARENA_APPEND(&load->arena, paths, count) = nullptr;
    return paths;
}

const char *control_socket_plant_name(struct load *load, const char *path)
{
    const bool service = strncmp(path, SERVICE_FOLDER, strlen(SERVICE_FOLDER)) == 0;
    const char *name = service ? path + strlen(SERVICE_FOLDER) : strrchr(path, '/') + 1;
    return arena_strndup(&load->arena, name, (size_t)(strrchr(name, service ? '/' : '.') - name));
}
