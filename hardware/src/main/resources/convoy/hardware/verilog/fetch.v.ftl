<#assign depth = [delaySlots, 2]?min + 1 wait = delaySlots + 1 - depth word = range(bits)>
<#assign addresses = ["requested", "fetched", "executing"][(3 - depth)..] head = addresses?first>
<@generated/>
//
// The program counter, for ${delaySlots} delay slot${(delaySlots == 1)?then("", "s")}. An instruction executes ${depth} cycle${(depth == 1)?then("", "s")} after its address is chosen.
module ${name} (
<@ports pins/>
);
  localparam ${word}FIRST = ${bits}'d${first};

  // The addresses of the instructions in the pipeline, and how far it has filled since the reset.
<#list addresses as each>
  reg ${word}${each};
</#list>
  reg [${[depth, 2]?min - 1}:0] filled;

  assign advance = !reset && !stall;
  assign run = advance && filled[${[depth, 2]?min - 1}];
  assign pc = executing;

  wire taken = jump && filled[${[depth, 2]?min - 1}];
<#if (wait > 0)>

  // A jump waits out the delay slots that the pipeline does not use. No other may be taken meanwhile.
  reg [${wait - 1}:0] waiting;
  reg ${word}destination;
  always @(posedge clk) begin
    if (reset) waiting <= ${wait}'b0;
    else if (advance) waiting <= <#if (wait > 1)>{waiting[${wait - 2}:0], taken}<#else>taken</#if>;
    if (advance<#if (wait > 1)> && taken</#if>) destination <= target;
  end
</#if>
<#assign step = (depth == 3)?then("${bits}'d1", widen("filled[0]", 1, bits))>
<#if loops>
<#assign countBits = [bits, length(wait)]?max + 1>

  // A hardware loop counts cycles. It goes back when the last instruction of its body has been chosen.
  reg looping;
  reg [31:0] iterations;
  reg ${word}length;
  reg [${countBits - 1}:0] remaining;
  wire repeats = looping && remaining == ${countBits}'d1;
  always @(posedge clk)
    if (reset) looping <= 1'b0;
    else if (run && loop_start) begin
      looping <= |loop_iterations[31:1];
      iterations <= loop_iterations;
      length <= loop_length;
      remaining <= ${widen("loop_length", bits, countBits)} + ${countBits}'d${wait};
    end else if (run && repeats) begin
      looping <= iterations != 32'd2;
      iterations <= iterations - 32'd1;
      remaining <= ${widen("length", bits, countBits)};
    end else if (run) remaining <= remaining - ${countBits}'d1;

  wire ${word}following = ${head} + (repeats ? ${bits}'d1 - length : ${step});
<#else>

  wire ${word}following = ${head} + ${step};
</#if>
  wire ${word}chosen = ${(wait > 0)?then("waiting[${wait - 1}] ? destination", "taken ? target")} : following;
  wire ${word}line = ${(depth == 3)?then("requested", "chosen")}<#if (first > 0)> - FIRST</#if>;
  assign address = ${fit("line", bits, addressBits)};

  always @(posedge clk)
    if (reset) begin
<#list addresses as each>
      ${each} <= FIRST;
</#list>
      filled <= ${[depth, 2]?min}'b0;
    end else if (advance) begin
<#list addresses as each>
      ${each} <= ${each?is_first?then("chosen", addresses[each?index - 1])};
</#list>
      filled <= ${(depth == 1)?then("1'b1", "{filled[0], 1'b1}")};
    end
endmodule
