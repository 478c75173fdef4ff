<#-- a / b from the quotient of the normalized significands, which lies between 1/2 and 2, up to the rounding. -->
wire sign = a_sign ^ b_sign;
wire [${e + 1}:0] gap = a_scale - b_scale;
wire [${e + 1}:0] low_exponent = gap + ${e + 2}'d${bias - 1};
wire [${e + 1}:0] exponent = low_exponent + {${e + 1}'b0, quotient[${m + 2}]};
wire inexact = |remainder;
wire [${m + 2}:0] scaled = quotient[${m + 2}] ? {quotient[${m + 2}:1], quotient[0] | inexact} : {quotient[${m + 1}:0], inexact};
wire vanishes = a_zero | b_infinite;
wire [${m + 2}:0] significand = vanishes ? ${m + 3}'b0 : scaled;

wire invalid = a_infinite & b_infinite | a_zero & b_zero;
wire infinite = a_infinite | b_zero;
