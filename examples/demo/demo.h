/* A small gallery of text pictures and numbers, in integer arithmetic only. */
#ifndef DEMO_H
#define DEMO_H

/* text.c */
void print_text(const char *text);
void print_number(unsigned value, int width);
void print_heading(const char *title);

/* One exhibit to a file. */
void show_mandelbrot(void);
void show_pi(void);
void show_maze(void);

#endif
