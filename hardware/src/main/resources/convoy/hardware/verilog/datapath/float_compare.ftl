wire unordered = a_nan | b_nan;
wire zeros = a_zero & b_zero;
wire [${e + m}:0] difference = {1'b0, a_x[${e + m - 1}:0]} - {1'b0, b_x[${e + m - 1}:0]};
wire same = a_x == b_x;
wire equal = ~unordered & (same | zeros);
wire below = a_sign != b_sign ? a_sign : difference[${e + m}] ^ a_sign;
wire less = ~unordered & ~equal & below;
wire greater = ~unordered & ~equal & ~below;
