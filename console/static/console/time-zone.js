// Offers the browser's time zone to a new owner.
const zones = document.getElementById("id_time_zone");
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones.value === "UTC" && [...zones.options].some(({ value }) => value === here)) zones.value = here;
