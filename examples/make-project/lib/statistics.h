#ifndef STATISTICS_H
#define STATISTICS_H

/* Rounded toward zero. */
int mean(const int *values, int count);

/* Sorts the values, whose number must be odd. */
int median(int *values, int count);

#endif
