/* Where plants listen for `vplant ctl`, and the listening end. docs/control.md lists the places. */
#pragma once

#include "io/config/load.h"

struct control_socket {
    int fd;
    const char *path;
};

/* Listens at `path`, for this user only or also `for_group`. Replaces the socket of a plant that died, and
 * refuses that of one that lives. */
bool control_socket_listen(struct load *load, const char *path, bool for_group,
                           struct control_socket *socket);

/* Listens at the usual place: a service's runtime directory, else this user's folder, under a free name that
 * starts with `name`. */
bool control_socket_listen_usual(struct load *load, const char *name, bool service,
                                 struct control_socket *socket);

void control_socket_close(struct control_socket *socket);

/* A connected descriptor; or -1, with errno set. */
int control_socket_connect(const char *path);

/* The sockets at the usual places, alive or not, nullptr-terminated: services first. */
const char **control_socket_list(struct load *load);

/* The name of the plant at one of those places. */
const char *control_socket_plant_name(struct load *load, const char *path);
