/* The Makefile reads this line too. */
#ifndef ORMSC_RUNTIME_CLI_VERSION_H
#define ORMSC_RUNTIME_CLI_VERSION_H

#define ORMSC_VERSION "0.1.0"

#endif
