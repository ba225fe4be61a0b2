/* Syntax trees to IR, in two rounds. The first declares every name of every file, so that declarations may
   come in any order; the second resolves names, checks, and builds expressions. After an error both go on
   with a placeholder, so the IR is well formed, though it must not be run. */
#ifndef ORMSC_LANG_LOWER_LOWER_H
#define ORMSC_LANG_LOWER_LOWER_H

#include "lang/load.h"

/* The program lives in syntax->texts. */
IrProgram *lower_program(Syntax *syntax, const CompileOptions *options, Modules modules);

#endif
