module ${name} (
<@ports pins/>
);
