<#function span line><#return (line.high > 0)?then("[${line.high}:${line.low}] ", "")></#function>
<#function zero line><#return "${line.high - line.low + 1}'b0"></#function>
<@generated/>
//
<#list description as line>
// ${line}
</#list>
module ${name} (
<@ports pins/>
);
<#list registers as each>
  reg ${span(each.register)}${each.register.name};
</#list>
<#list views as line>
  wire ${span(line)}${line.name};
</#list>
<#list stages as stage>

<#if (stages?last.number > 0)>
  // Stage ${stage.number}
</#if>
<#list stage.carried + stage.loops as line>
  reg ${span(line)}${line.name};
</#list>
<#list stage.carried?filter(line -> line.resets)>
  always @(posedge clk)
    if (reset) begin
<#list stage.carried?filter(line -> line.resets) as line>
      ${line.name} <= ${zero(line)};
</#list>
    end else if (run) begin
<#items as line>
      ${line.name} <= ${line.value};
</#items>
    end
</#list>
<#list stage.carried?filter(line -> !line.resets)>
  always @(posedge clk)
    if (run) begin
<#items as line>
      ${line.name} <= ${line.value};
</#items>
    end
</#list>
<#list stage.wires as line>
  wire ${span(line)}${line.name} = ${line.value};
</#list>
</#list>
<#list clocked as each>

  always @(posedge clk)
<#if each.register.resets>
    if (reset) ${each.register.name} <= ${zero(each.register)};
</#if>
<#list each.branches as branch>
    <#if each.register.resets || !branch?is_first>else </#if>if (run<#if branch.condition?has_content> && ${branch.condition}</#if>) ${each.register.name} <= ${branch.value};
</#list>
</#list>

<#list views + outputs as line>
  assign ${line.name} = ${line.value};
</#list>
endmodule
