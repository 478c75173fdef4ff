<#-- One step of a square root, which takes two bits of the radicand and gives one of the root. -->
wire [${n + 2}:0] trial = {remainder, radicand[${n - 1}:${n - 2}]} - {1'b0, root, 2'b01};
wire [${n}:0] next_remainder = trial[${n + 2}] ? {remainder[${n - 2}:0], radicand[${n - 1}:${n - 2}]} : trial[${n}:0];
wire [${n - 1}:0] next_root = {root[${n - 2}:0], ~trial[${n + 2}]};
wire [${n - 1}:0] next_radicand = {radicand[${n - 3}:0], 2'b0};
