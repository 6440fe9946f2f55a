/* The file that the option `report` asks for.  */
#ifndef POLYPLUG_REPORT_H
#define POLYPLUG_REPORT_H

#include "gcc.h"

extern "C" {
#include "report/report.h"
}

/* NULL unless a report is wanted.  */
extern pp_report *unit_report;

/* Callbacks for PLUGIN_START_UNIT and PLUGIN_FINISH.  */
void start_report(void *, void *);
void finish_report(void *, void *);

#endif
