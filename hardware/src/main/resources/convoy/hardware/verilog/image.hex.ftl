<@generated/>
${words}