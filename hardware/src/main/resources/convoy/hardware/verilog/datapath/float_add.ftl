<#-- a + b, or a - b, up to the rounding. Below the significands lie a guard, a round and a sticky bit. -->
<#assign w = m + 5 s = length(m + 4)>
wire term_sign = b_sign ^ subtract;
wire opposed = a_sign ^ term_sign;
wire [${e + m}:0] order = {1'b0, a_x[${e + m - 1}:0]} - {1'b0, b_x[${e + m - 1}:0]};
wire swap = order[${e + m}];
wire major_sign = swap ? term_sign : a_sign;
wire [${e - 1}:0] major_exponent = swap ? b_exponent : a_exponent;
wire [${e - 1}:0] minor_exponent = swap ? a_exponent : b_exponent;
wire [${m}:0] major = swap ? b_significand : a_significand;
wire [${m}:0] minor = swap ? a_significand : b_significand;

wire [${e - 1}:0] gap = major_exponent - minor_exponent;
wire [${s - 1}:0] shift = gap[${s - 1}:0] | {${s}{|gap[${e - 1}:${s}]}};
wire [${m + 3}:0] aligned = {minor, 3'b0} >> shift;
wire [${m + 3}:0] kept = {${m + 4}{1'b1}} << shift;
wire sticky = |(minor & ~kept[${m + 3}:3]);
wire [${w - 1}:0] term = {1'b0, aligned[${m + 3}:1], aligned[0] | sticky} ^ {${w}{opposed}};
wire [${w}:0] sum = {1'b0, major, 4'b0001} + {term, opposed};

<#-- A marker stops the search for the leading bit where the result would become subnormal. -->
wire [${w - 1}:0] marker = {1'b1, ${w - 1}'b0} >> major_exponent;
wire [${w - 1}:0] marked = sum[${w}:1] | marker;
<@leading_zeros "marked" w/>
wire [${w - 1}:0] normalized = sum[${w}:1] << count;
wire [${e + 1}:0] top_exponent = {2'b0, major_exponent} + ${e + 2}'d1;
wire [${e + 1}:0] exponent = top_exponent - ${widen("count", length(w - 1), e + 2)};
wire [${m + 2}:0] significand = {normalized[${w - 1}:3], |normalized[2:0]};
wire cancelled = sum[${w}:1] == ${w}'b0;
wire sign = major_sign & ~(cancelled & opposed);

wire invalid = a_infinite & b_infinite & opposed;
wire infinite = a_infinite | b_infinite;
