// With no validator, Swagger UI calls no other site.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#api", validatorUrl: null });
