/* The calling end of the control socket. Failures set load->problem. */
#pragma once

#include "io/config/load.h"

#include <jansson.h>
#include <stdio.h>

struct control_client {
    struct load *load;
    const char *path;
    FILE *replies;
    bool lost; /* the last failure was the connection's, and no refusal */
};

/* `plant` is a socket's path if it has a slash or ends in .sock, and else a plant's name. nullptr stands for
 * the only plant that is running. */
bool control_connect(struct load *load, const char *plant, struct control_client *client);

/* Connects to the plant that runs this run file. False, with no problem set, if there is none. */
bool control_connect_by_file(struct load *load, const char *run_path, struct control_client *client);

/* Takes the request over, and waits for the reply: ten seconds, or without limit if the request has `wait`.
 * nullptr if the plant refused or is gone. The caller releases the reply. */
json_t *control_ask(struct control_client *client, json_t *request);

void control_disconnect(struct control_client *client);
