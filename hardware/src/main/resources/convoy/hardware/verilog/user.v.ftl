<#list delays as output, cycles>
// ${output} must be valid <#if cycles == 0>in the cycle of<#else>${cycles} cycle${(cycles == 1)?then("", "s")} after</#if> its start.
</#list>
module ${name} (
<@ports pins/>
);
