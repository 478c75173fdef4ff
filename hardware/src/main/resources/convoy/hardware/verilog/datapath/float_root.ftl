<#-- The square root of a from that of its normalized significand, doubled if the true exponent is odd, up to the rounding. -->
wire sign = a_sign;
wire [${e + 1}:0] doubled = a_scale + ${e + 2}'d${bias};
wire [${e + 1}:0] exponent = {1'b0, doubled[${e + 1}:1]};
wire [${m + 2}:0] significand = {root, |remainder};

wire invalid = a_sign & ~a_zero;
wire infinite = a_infinite;
