const root = document.getElementById("reference");
SwaggerUIBundle({ domNode: root, url: root.dataset.schema, validatorUrl: null, deepLinking: true });
