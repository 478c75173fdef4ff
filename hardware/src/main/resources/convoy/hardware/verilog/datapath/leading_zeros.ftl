<@leading_zeros "value" w/>
wire [${w - 1}:0] normalized = value << count;
