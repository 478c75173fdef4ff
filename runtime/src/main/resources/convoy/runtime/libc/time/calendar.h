#pragma once

static inline int is_leap(long year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

static inline int days_in(long year) { return 365 + is_leap(year); }
