<#-- The parts of a float `x` with e bits of exponent and m of fraction. A subnormal has the exponent 1. -->
wire sign = x[${e + m}];
wire normal = |x[${e + m - 1}:${m}];
wire special = &x[${e + m - 1}:${m}];
wire fraction = |x[${m - 1}:0];
wire nan = special & fraction;
wire infinite = special & ~fraction;
wire zero = ~normal & ~fraction;
wire [${e - 1}:0] exponent = {x[${e + m - 1}:${m + 1}], x[${m}] | ~normal};
wire [${m}:0] significand = {normal, x[${m - 1}:0]};
