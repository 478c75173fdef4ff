<#--
  Rounds to nearest even and packs. `significand` is the leading bit, the fraction, a guard bit and a sticky bit;
  `exponent` is biased, signed and x bits wide. If the leading bit is clear, the number is subnormal or zero.
-->
<#if underflows>
<#assign s = length(m + 2)>
wire [${x - 1}:0] lack = ${x}'d1 - exponent;
wire [${s - 1}:0] shift = lack[${x - 1}] ? ${s}'b0 : lack[${s - 1}:0] | {${s}{|lack[${x - 2}:${s}]}};
wire [${m + 2}:0] shifted = significand >> shift;
wire [${m + 2}:0] kept = {${m + 3}{1'b1}} << shift;
wire sticky = |(significand & ~kept);
wire [${m + 2}:0] aligned = {shifted[${m + 2}:1], shifted[0] | sticky};
<#else>
wire [${m + 2}:0] aligned = significand;
</#if>
wire up = aligned[1] & (aligned[2] | aligned[0]);
wire [${e - 1}:0] field = aligned[${m + 2}] ? exponent[${e - 1}:0] : ${e}'b0;
wire [${e + m - 1}:0] rounded = {field, aligned[${m + 1}:2]} + {${e + m - 1}'b0, up};
wire overflow = infinite | aligned[${m + 2}] & (|exponent[${x - 1}:${e}] | &exponent[${e - 1}:0]);
wire [${e + m}:0] result =
  nan ? nan_value : overflow ? {sign, {${e}{1'b1}}, ${m}'b0} : {sign, rounded};
